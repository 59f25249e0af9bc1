/** What tests use to read the page. It runs inside the page. */

/** The page's own instance of one of its modules. A relative URL would be wrong once the address bar has changed. */
export const pageModule = (name) => import(performance.getEntriesByType("resource").find((it) => it.name.endsWith(`/page/${name}.js`)).name);

/** What a player can read, and the map as text. */
export function pageText() {
  const fields = [...document.querySelectorAll("input[type=text]")].map((field) => field.value);
  return [document.body.innerText, ...fields].join("\n");
}

/** The page's text, once it differs from `last` or a second has passed. */
export function nextText(last) {
  return new Promise((done) => {
    const finish = () => (watch.disconnect(), done(pageText()));
    const watch = new MutationObserver(() => pageText() !== last && finish());
    watch.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(finish, pageText() === last ? 1000 : 0);
  });
}

export async function settle() {
  const { connection } = await pageModule("main");
  do await new Promise(requestAnimationFrame);
  while (connection.unanswered.length > 0);
  await new Promise(requestAnimationFrame);
}

export function findButton(words, within = "body") {
  const buttons = [...document.querySelectorAll(`${within} button`)].filter((it) => it.checkVisibility());
  const labelOf = (button) => (button.querySelector(".label") ?? button).textContent;
  return buttons.find((it) => labelOf(it) === words) ?? buttons.find((it) => labelOf(it).includes(words));
}

export function buttonPoint(words, within) {
  const button = findButton(words, within);
  button?.scrollIntoView({ block: "nearest" });
  return button && middleOf(button);
}

export function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

export async function cellPoint(cell) {
  return (await pageModule("main")).map.camera.toScreen(cell);
}
