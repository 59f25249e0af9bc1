/** Lays out the open menu, form or list. */

import { byId, context2d, h, patch } from "./dom.js";
import { button, colored, icon, keyCap, spaced, targeting } from "./widgets.js";

/** The light border that a scanner needs, in modules. */
const QUIET_ZONE = 4;

/** @param {Dialog | null} dialog */
export function showDialog(dialog) {
  const layer = byId("dialog");
  const before = layer.firstChild;
  layer.hidden = !dialog;
  layer.classList.toggle("keeps-log", dialog?.keeps_log ?? false);
  patch(layer, dialog ? [describe(dialog)] : []);
  if (dialog?.starts_at_end && layer.firstChild !== before) layer.querySelector(".body")?.lastElementChild?.scrollIntoView();
}

/** @param {Dialog} dialog */
function describe({ title, close, tabs, blocks, rows, note, buttons }) {
  const listed = rows.map((it, index) => it.control.type !== "main_button" && row(it, index));
  const main = rows.flatMap((it, index) => (it.control.type === "main_button" ? [rowButton(it, index)] : []));
  return h(
    "form",
    { identity: title, role: "dialog", "aria-label": title || "Main menu", novalidate: true },
    h("div", { class: "head" }, !!title && h("h2", {}, title), close && button(close)),
    tabs.length > 0 && h("div", { class: "tabs" }, tabs.map((tab) => button(tab, { "aria-pressed": String(tab.is_current ?? false) }))),
    // A keyboard can scroll only what can have the focus.
    h("div", { class: "body", tabindex: 0, identity: tabs.find((tab) => tab.is_current)?.label }, h("div", { class: "blocks" }, blocks.map(block)), h("div", { class: "rows" }, listed)),
    h("p", { class: "note", role: "status" }, note && colored(note)),
    h("div", { class: "foot" }, buttons.map((it) => button(it)), main),
  );
}

/** @param {Block} block */
function block({ text, table, terms, link, qr_code }) {
  if (text) return h("p", {}, spaced(text));
  if (table) return h("pre", { tabindex: 0 }, table.flatMap((line) => [...line.map((part) => colored(part)), "\n"]));
  if (terms) return h("dl", {}, terms.flatMap(([term, meaning]) => [colored(term, "dt"), h("dd", {}, meaning)]));
  if (link) return h("p", { class: "link" }, anchor(link, link), " ", h("button", { type: "button", "data-copy": link }, "Copy"));
  return h("canvas", { class: "qr-code", role: "img", "aria-label": "QR code", identity: String(qr_code), paint: (it) => paintQrCode(it, qr_code ?? []) });
}

/** @type {(href: string, words: string) => import("./dom.js").Description} */
const anchor = (href, words) => h("a", { href, target: "_blank", rel: "noreferrer" }, words);

/**
 * @param {Row} of
 * @param {number} index
 */
function row(of, index) {
  const { heading, label, control, detail, key } = of;
  const props = { class: of.is_current ? "row current" : "row", "data-row": index, "data-label": label };
  if (control.type === "field") {
    const input = h("input", {
      id: `field-${index}`,
      name: control.autocomplete === "off" ? `field-${index}` : control.autocomplete,
      type: control.is_masked ? "password" : "text",
      autocomplete: control.autocomplete,
      enterkeyhint: "go",
      spellcheck: "false",
    });
    return h("div", { ...props, identity: label }, h("label", { for: `field-${index}` }, label), input);
  }
  if (control.type === "switch") {
    const options = control.options.map((it) => button(it, { "aria-pressed": String(it.is_current ?? false) }));
    const content = [h("legend", {}, keyCap(key), " ", label), h("div", { class: "options" }, options), h("div", { class: "detail" }, spaced(detail))];
    return h("fieldset", props, content);
  }
  const extras = [of.button && button(of.button), !!of.link && anchor(of.link, "Link")];
  return h("div", props, !!heading && h("h3", {}, heading), rowButton(of, index), extras);
}

/**
 * @param {Row} row
 * @param {number} index
 */
function rowButton({ label, notes, detail, key, icon: picture, control, is_current }, index) {
  const classes = `choice ${control.type === "main_button" ? "main" : ""} ${is_current ? "selected" : ""}`;
  return h(
    "button",
    { ...targeting({ row: index }), class: classes, "data-row": index, "data-label": label },
    keyCap(key),
    picture && icon(picture),
    h(
      "span",
      { class: "words" },
      h("span", { class: "line" }, h("span", { class: "label" }, label), " ", h("span", { class: "notes" }, spaced(notes))),
      h("span", { class: "detail" }, spaced(detail)),
    ),
  );
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} modules
 */
function paintQrCode(canvas, modules) {
  const side = modules.length + 2 * QUIET_ZONE;
  const ctx = context2d(side, side, canvas);
  ctx.fillStyle = "#ffffff";
  ctx.fillRect(0, 0, side, side);
  ctx.fillStyle = "#000000";
  modules.forEach((line, y) => [...line].forEach((module, x) => module === "1" && ctx.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1)));
}
