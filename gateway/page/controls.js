/** Connects the page's buttons and fields to the gateway, which keeps their real state. */

import { copyText } from "./clipboard.js";
import { byId } from "./dom.js";
import { clipped, isField } from "./keyboard.js";
import { HOLD_MS } from "./map-pointer.js";
import { state } from "./state.js";

const chatField = /** @type {HTMLInputElement} */ (byId("chat-text"));
let isComposing = false;
/** What was in the fields when the connection broke, by their names. @type {Map<string, string>} */
const unsentText = new Map();
/** Whether the pointer moved the cursor last. The dialog must not scroll under it. */
let isPointing = false;

/** @param {Send} send */
export function listenToControls(send) {
  /** @type {(gesture: Gesture, target: Target, element: Element) => void} */
  const point = (gesture, target, element) => send({ point: { gesture, target, label: closest(element, "[data-label]")?.dataset.label } });
  /** Moves the gateway's cursor to the row that an element is in. @type {(element: unknown) => void} */
  const selectRow = (element) => {
    const row = closest(element, "[data-row]");
    if (row && !state.dialog?.rows[Number(row.dataset.row)]?.is_current) point("hover", { row: Number(row.dataset.row) }, row);
  };
  /** The dialog in which a double click began, and what the mouse is over. @type {(Element | null)[]} */
  let [firstClickIn, hovered] = [null, null];
  let [holdTimer, wasHeld] = [0, false];

  document.addEventListener("click", (event) => {
    if (wasHeld) return;
    const [copier, button] = [closest(event.target, "[data-copy]"), closest(event.target, "[data-target]")];
    // The first click may have put another dialog under the pointer.
    const dialog = byId("dialog").firstElementChild;
    if (event.detail > 1 && dialog && dialog !== firstClickIn) return;
    firstClickIn = dialog;
    if (copier) return copyFrom(copier);
    if (event.target === byId("dialog") && !state.mode.is_touch && state.figures && !state.dialog?.keeps_log) return point("click", { key: "Esc" }, byId("dialog"));
    if (!button) return;
    point("click", JSON.parse(button.dataset.target ?? ""), button);
    if (button.dataset.target === JSON.stringify(state.controls?.talk)) {
      byId("chat").hidden = false;
      chatField.focus({ preventScroll: true });
    }
  });
  // A clicked button must not keep the focus, or the next Enter or Space would press it again.
  document.addEventListener("mousedown", (event) => closest(event.target, "button") && event.preventDefault());
  document.addEventListener("pointermove", (event) => {
    const element = closest(event.target, "[data-hover], button.choice");
    if (event.pointerType !== "mouse" || element === hovered) return;
    if (element?.matches("[data-hover]")) point("hover", JSON.parse(element.dataset.target ?? ""), element);
    else if (hovered?.matches("[data-hover]")) point("hover", "outside", hovered);
    else selectRow(element);
    [hovered, isPointing] = [element, true];
  });
  document.addEventListener("pointerdown", (event) => {
    const element = closest(event.target, "#slots button, .entry");
    [isPointing, wasHeld] = [true, false];
    clearTimeout(holdTimer);
    if (!element || event.pointerType === "mouse") return;
    holdTimer = setTimeout(() => {
      wasHeld = true;
      point("hold", JSON.parse(element.dataset.target ?? ""), element);
    }, HOLD_MS);
  });
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => clearTimeout(holdTimer));
  document.addEventListener("contextmenu", (event) => closest(event.target, "button") && event.preventDefault());
  document.addEventListener("keydown", () => (isPointing = wasHeld = false));
  document.addEventListener("focusin", (event) => selectRow(event.target));
  document.addEventListener("compositionstart", () => (isComposing = true));
  document.addEventListener("compositionend", () => (isComposing = false));
  document.addEventListener("input", (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (field.type === "range") return point("click", { step: field.valueAsNumber }, field);
    const isTyped = event instanceof InputEvent && (event.isComposing || event.data?.length === 1 || event.inputType.startsWith("delete"));
    const row = Number(closest(field, "[data-row]")?.dataset.row ?? 0);
    send({ edit: { row, text: clipped(field.value), is_pasted: !isTyped } });
  });
  // A phone's keyboard may submit a form without any key event.
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    send({ key: { name: "Enter", is_held: false } });
  });
}

/** The fields on the screen, each with the gateway's text for it. */
function openFields() {
  const fields = (state.dialog?.rows ?? []).flatMap(({ label, control, is_current }, row) => {
    if (control.type !== "field") return [];
    const element = /** @type {HTMLInputElement} */ (byId(`field-${row}`));
    return [{ name: `${state.dialog?.title}: ${label}`, element, row, text: control.text, isCurrent: is_current }];
  });
  if (state.chat?.is_open) fields.push({ name: "chat", element: chatField, row: 0, text: state.chat.text, isCurrent: true });
  return fields;
}

/** Call this before a new connection's first frame. Each field gets its text back when it is next shown. */
export function keepUnsentText() {
  // An edit moves the gateway's cursor, so the field that has it must be restored last.
  const fields = openFields().sort((a, b) => Number(a.isCurrent) - Number(b.isCurrent));
  for (const { name, element } of fields) unsentText.set(name, element.value);
}

/** @param {Send} send */
function restoreUnsentText(send) {
  for (const [name, text] of unsentText) {
    const field = openFields().find((it) => it.name === name);
    if (!field) continue;
    unsentText.delete(name);
    // A form opens with a suggestion, which is replaced. The chat opens empty, so its text was typed just now.
    field.element.value = field.element === chatField ? text + field.text : text;
    // As a paste, a personal code is recognised, and never becomes a name.
    send({ edit: { row: field.row, text: clipped(field.element.value), is_pasted: true } });
  }
}

/**
 * Gives each field the gateway's text, and moves the focus to the gateway's cursor. Call it only when the gateway
 * has answered every input, since until then the page's own text is newer.
 * @param {Send} send
 */
export function settleControls(send) {
  const rows = state.dialog?.rows ?? [];
  byId("chat").hidden = !state.chat?.is_open;
  if (!state.chat?.is_open) chatField.value = "";
  for (const { element, text } of openFields()) setText(element, text);
  restoreUnsentText(send);

  const focused = document.activeElement;
  const wanted = state.chat?.is_open ? chatField : elementWithCursor(rows);
  // The player may have taken the focus elsewhere with Shift-Tab.
  const isElsewhere = focused !== document.body && !focused?.matches("[data-row], [data-row] :is(input, .options *)") && wanted !== chatField;
  if (!wanted || wanted === focused || isElsewhere || (state.mode.is_touch && !isField(wanted))) return;
  wanted.focus({ preventScroll: true });
  if (!isPointing) (closest(wanted, ".row") ?? wanted).scrollIntoView({ block: "nearest" });
  if (isField(wanted) && rows.some(({ is_current, control }) => is_current && control.type === "field" && control.is_suggestion)) wanted.select();
}

/** @param {Row[]} rows */
function elementWithCursor(rows) {
  const row = `[data-row="${rows.findIndex((it) => it.is_current)}"]`;
  const selector = rows.length ? `button${row}, ${row} input, ${row} .options .current` : ".body";
  return /** @type {HTMLElement | null} */ (byId("dialog").querySelector(selector));
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function setText(field, text) {
  if (field.value !== text && !(isComposing && field === document.activeElement)) field.value = text;
}

/** @param {HTMLElement} button */
function copyFrom(button) {
  const isCopied = copyText(button.dataset.copy || location.href);
  button.dataset.result = isCopied ? " ✓" : " failed";
}

/** @type {(element: unknown, selector: string) => HTMLElement | null} */
const closest = (element, selector) => (element instanceof Element ? element.closest(selector) : null);
