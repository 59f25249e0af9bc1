/** Sends keys to the gateway, apart from those that a field, a link or the browser needs. */

const MUTE_KEY = "F8";
/** The letters whose Ctrl shortcuts are sent to the game. The browser handles all other Ctrl shortcuts. */
const CTRL_KEYS = "aeuk";
const NAMED_KEYS = /^(Arrow.*|Home|End|PageUp|PageDown|Clear|Enter|Tab|Backspace|Delete|Escape|F[1-4679])$/;
const MOVE_KEYS = /^(Arrow.*|Home|End|PageUp|PageDown)$/;
/** The keys that leave a field. */
const FIELD_EXITS = ["Enter", "Escape", "Tab", "Up", "Down"];
/** The keys that work a button or a link that the player has reached with Shift-Tab. */
const FOCUS_KEYS = ["Enter", "Tab", " "];
const SCROLL_KEYS = ["Up", "Down", "PageUp", "PageDown", "Home", "End"];
const MAX_TEXT_UNITS = 4096;

/** Shortens text for sending. The gateway would reject half of an emoji. @type {(text: string) => string} */
export const clipped = (text) => text.slice(0, MAX_TEXT_UNITS).replace(/\p{Surrogate}/gu, "");

/**
 * @param {Send} send
 * @param {() => void} toggleSound
 */
export function listenToKeys(send, toggleSound) {
  document.addEventListener("keydown", (event) => {
    const [name, focused] = [keyName(event), document.activeElement];
    if (event.key === MUTE_KEY) toggleSound();
    else if (!name || isForFocused(name, focused)) return;
    else {
      // This key may close the field, so later keys go to the gateway until it answers.
      if (focused instanceof HTMLElement && focused.matches("input")) focused.blur();
      send({ key: { name, is_held: event.repeat } });
    }
    event.preventDefault();
  });
  document.addEventListener("paste", (event) => {
    if (!isField(document.activeElement)) send({ paste: clipped(event.clipboardData?.getData("text") ?? "") });
  });
}

/**
 * @param {unknown} element
 * @returns {element is HTMLInputElement}
 */
export const isField = (element) => element instanceof HTMLInputElement && element.type !== "range";

/**
 * @param {string} name
 * @param {Element | null} focused
 */
function isForFocused(name, focused) {
  if (isField(focused)) return !FIELD_EXITS.includes(name);
  if (focused?.matches("#dialog .body, #dialog pre")) return SCROLL_KEYS.includes(name) && focused.scrollHeight > focused.clientHeight;
  // A dialog's rows follow the gateway's cursor, so it gets their keys.
  return FOCUS_KEYS.includes(name) && !!focused?.matches("a, button:not(.choice, .options *)");
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | null} The gateway's name for the key, or null if the key is not for the game.
 */
function keyName(event) {
  const { key = "", ctrlKey, altKey, metaKey, shiftKey, isComposing } = event;
  // Safari ends a composition before it reports the key that ended it, and gives that key the code 229.
  if (isComposing || event.keyCode === 229 || metaKey) return null;
  if (key === "Backspace" && (ctrlKey || altKey)) return "Ctrl-w";
  // AltGr, which some layouts need for signs, counts as Ctrl and Alt on Windows.
  if (altKey && !event.getModifierState("AltGraph")) return null;
  if (ctrlKey && !altKey) return key.length === 1 && CTRL_KEYS.includes(key) ? `Ctrl-${key}` : null;
  if ([...key].length === 1) return key;
  // Shift-Tab is left to the browser, so that keyboard users can move the focus out of the game.
  if (!NAMED_KEYS.test(key) || (key === "Tab" && shiftKey)) return null;
  return (shiftKey && MOVE_KEYS.test(key) ? "Shift-" : "") + key.replace("Arrow", "").replace("Clear", "Centre");
}
