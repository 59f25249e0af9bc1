/** The keyboard, the mouse and fingers, as messages for the gateway. */

/** @typedef {(message: object) => void} Send */

const MUTE_KEY = "F8";
/** The rest are the browser's own. */
const EDITING_KEYS = "aeuk";
const NAMED = /^(Arrow.*|Home|End|PageUp|PageDown|Clear|Enter|Tab|Backspace|Delete|Escape|F[1-4])$/;
const POINTING = /^(Arrow.*|Home|End|PageUp|PageDown)$/;
const LONGEST_PASTE = 4096;
/** How far a wheel or a finger goes for one notch. */
const NOTCH_PX = 40;

/**
 * Text comes through a field, so that dead keys, input methods and phones' keyboards all work.
 * @param {HTMLTextAreaElement} field
 * @param {Send} send
 * @param {() => void} toggleSound
 */
export function listenToKeys(field, send, toggleSound) {
  field.addEventListener("keydown", (event) => {
    const name = keyName(event);
    if (event.key === MUTE_KEY) toggleSound();
    else if (name) send({ type: "key", name, held: event.repeat });
    else return;
    event.preventDefault();
  });
  const takeText = () => {
    const text = field.value;
    field.value = "";
    if ([...text].length === 1) send({ type: "key", name: text === "\n" ? "Enter" : text });
    // A word from an input method is text for the chat, and never a string of moves.
    else if (text) send({ type: "paste", text: text.slice(0, LONGEST_PASTE) });
  };
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) takeText();
  });
  field.addEventListener("compositionstart", () => field.classList.add("composing"));
  field.addEventListener("compositionend", () => {
    field.classList.remove("composing");
    takeText();
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    send({ type: "paste", text: (event.clipboardData?.getData("text") ?? "").slice(0, LONGEST_PASTE) });
  });
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | null} None for what is left to the field, or to the browser.
 */
function keyName({ key, ctrlKey, altKey, metaKey, shiftKey, isComposing }) {
  if (isComposing || metaKey || altKey) return null;
  if (ctrlKey) return key.length === 1 && EDITING_KEYS.includes(key) ? `Ctrl-${key}` : null;
  // A key that is held down must repeat, and not open a menu of accents.
  if ([...key].length === 1) return key;
  // Shift and Tab is the way out of the game, for someone with no mouse.
  if (!NAMED.test(key) || (key === "Tab" && shiftKey)) return null;
  return (shiftKey && POINTING.test(key) ? "Shift-" : "") + key.replace("Arrow", "").replace("Clear", "Centre");
}

/**
 * A tap is a click, a long press a right click, and a swipe turns the wheel.
 * @param {HTMLCanvasElement} canvas
 * @param {import("./screen.js").Screen} screen
 * @param {Send} send
 */
export function listenToPointer(canvas, screen, send) {
  let [hovered, scrolled, fingerY] = ["", 0, 0];
  /** @type {(gesture: string, event: MouseEvent) => void} */
  const point = (gesture, event) => send({ type: "point", gesture, ...screen.cellAt(event) });
  /** @type {(pixels: number, event: MouseEvent) => void} */
  const scroll = (pixels, event) => {
    scrolled += pixels;
    if (Math.abs(scrolled) < NOTCH_PX) return;
    point(scrolled < 0 ? "wheel_up" : "wheel_down", event);
    scrolled = 0;
  };
  // The keys must stay with the field.
  canvas.addEventListener("mousedown", (event) => event.preventDefault());
  canvas.addEventListener("click", (event) => point("click", event));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    point("right_click", event);
  });
  canvas.addEventListener("wheel", (event) => scroll(event.deltaY * (event.deltaMode ? NOTCH_PX : 1), event), { passive: true });
  canvas.addEventListener("pointerdown", (event) => (fingerY = event.clientY));
  canvas.addEventListener("pointermove", (event) => {
    const cell = JSON.stringify(screen.cellAt(event));
    if (event.pointerType === "touch") scroll(fingerY - event.clientY, event);
    else if (cell !== hovered) point("hover", event);
    [hovered, fingerY] = [cell, event.clientY];
  });
}
