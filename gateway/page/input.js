/** Turns keyboard, mouse and touch events into messages for the gateway. */

/** @typedef {(message: object) => void} Send */

const MUTE_KEY = "F8";
/** The letters whose Ctrl shortcuts are sent to the game. The browser handles all other Ctrl shortcuts. */
const CTRL_KEYS = "aeuk";
const NAMED_KEYS = /^(Arrow.*|Home|End|PageUp|PageDown|Clear|Enter|Tab|Backspace|Delete|Escape|F[1-4])$/;
const MOVE_KEYS = /^(Arrow.*|Home|End|PageUp|PageDown)$/;
const MAX_PASTE_CHARS = 4096;
/** The scroll distance that counts as one wheel notch. */
const NOTCH_PX = 40;

/**
 * Sends key presses to the gateway. Text is read from a textarea, so that accents, IMEs and phone keyboards work.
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
  const flushText = () => {
    const text = field.value;
    field.value = "";
    if ([...text].length === 1) send({ type: "key", name: text === "\n" ? "Enter" : text });
    // An input method can enter a whole word at once. Send it as a paste, so that its letters do not move the hero.
    else if (text) send({ type: "paste", text: text.slice(0, MAX_PASTE_CHARS) });
  };
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) flushText();
  });
  field.addEventListener("compositionstart", () => field.classList.add("composing"));
  field.addEventListener("compositionend", () => {
    field.classList.remove("composing");
    flushText();
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    send({ type: "paste", text: (event.clipboardData?.getData("text") ?? "").slice(0, MAX_PASTE_CHARS) });
  });
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | null} Null for a key that the textarea or the browser should handle.
 */
function keyName({ key, ctrlKey, altKey, metaKey, shiftKey, isComposing }) {
  if (key === "Backspace" && (ctrlKey || altKey) && !isComposing) return "Ctrl-w";
  if (isComposing || metaKey || altKey) return null;
  if (ctrlKey) return key.length === 1 && CTRL_KEYS.includes(key) ? `Ctrl-${key}` : null;
  // Handle printable keys on keydown, so that a held letter repeats instead of opening the system's accent menu.
  if ([...key].length === 1) return key;
  // Shift-Tab is left to the browser, so that keyboard users can move the focus out of the game.
  if (!NAMED_KEYS.test(key) || (key === "Tab" && shiftKey)) return null;
  return (shiftKey && MOVE_KEYS.test(key) ? "Shift-" : "") + key.replace("Arrow", "").replace("Clear", "Centre");
}

/**
 * On a touch screen, a tap clicks, a long press right-clicks, and a swipe scrolls.
 * @param {HTMLCanvasElement} canvas
 * @param {import("./screen.js").Screen} screen
 * @param {Send} send
 */
export function listenToPointer(canvas, screen, send) {
  let [hovered, scrolled, fingerY] = ["", 0, 0];
  /** @type {(gesture: string, event: MouseEvent) => void} */
  const sendGesture = (gesture, event) => send({ type: "point", gesture, ...screen.cellAt(event) });
  /** @type {(pixels: number, event: MouseEvent) => void} */
  const scroll = (pixels, event) => {
    scrolled += pixels;
    if (Math.abs(scrolled) < NOTCH_PX) return;
    sendGesture(scrolled < 0 ? "wheel_up" : "wheel_down", event);
    scrolled = 0;
  };
  // Stop a click on the canvas from taking the keyboard focus away from the textarea that receives keys.
  canvas.addEventListener("mousedown", (event) => event.preventDefault());
  canvas.addEventListener("click", (event) => sendGesture("click", event));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    sendGesture("right_click", event);
  });
  canvas.addEventListener("wheel", (event) => scroll(event.deltaY * (event.deltaMode ? NOTCH_PX : 1), event), { passive: true });
  canvas.addEventListener("pointerdown", (event) => (fingerY = event.clientY));
  canvas.addEventListener("pointermove", (event) => {
    const cell = JSON.stringify(screen.cellAt(event));
    if (event.pointerType === "touch") scroll(fingerY - event.clientY, event);
    else if (cell !== hovered) sendGesture("hover", event);
    [hovered, fingerY] = [cell, event.clientY];
  });
}
