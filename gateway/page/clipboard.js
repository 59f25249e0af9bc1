/**
 * Copies text. It uses `execCommand`, because `navigator.clipboard` needs HTTPS and a home network has none.
 * @param {string} text
 * @returns {boolean} Whether the browser allowed it.
 */
export function copyText(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  const holder = document.body.appendChild(Object.assign(document.createElement("span"), { className: "for-readers", textContent: text }));
  getSelection()?.selectAllChildren(holder);
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  holder.remove();
  return isCopied;
}
