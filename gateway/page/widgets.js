/** The small parts that panels and dialogs are made of. Every string in them becomes a text node. */

import { context2d, h } from "./dom.js";
import { pictureOf, sheetNumber } from "./sprites.js";
import { looks, state } from "./state.js";

/** @typedef {import("./dom.js").Props} Props */

/**
 * A colour from the content is mixed with the text's, so that it can be read on any background.
 * @param {Tint} tint
 */
export const cssColor = (tint) => (tint.startsWith("#") ? `color-mix(in oklab, ${tint} var(--tint-share), var(--text))` : `var(--${tint})`);

/** @type {(text: ColoredText, tag?: string) => import("./dom.js").Description} */
export const colored = ([words, tint], tag = "span") => h(tag, { class: "tinted", vars: { tint: cssColor(tint) } }, words);

/** @type {(texts: ColoredText[], tag?: string) => import("./dom.js").Child[]} */
export const spaced = (texts, tag) => texts.flatMap((text) => [colored(text, tag), " "]);

/** @param {Icon} of */
export function icon(of) {
  const identity = `${of} ${sheetNumber} ${state.mode.has_glyphs} ${state.palette.map.seat0} ${looks.get(of[0])?.color}`;
  /** @param {HTMLCanvasElement} canvas */
  const paint = (canvas) => {
    const { image } = pictureOf(of);
    context2d(image.width, image.height, canvas).drawImage(image, 0, 0);
  };
  return h("canvas", { class: "icon", "aria-hidden": "true", identity, paint });
}

/** @param {string | null | undefined} key */
export const keyCap = (key) => !!key && !state.mode.is_touch && h("kbd", {}, key);

/**
 * What makes an element send a target when it is clicked.
 * @type {(target: Target | null) => Props}
 */
export const targeting = (target) => ({ type: "button", "data-target": JSON.stringify(target) });

/**
 * @param {ButtonState} of
 * @param {Props} props
 */
export function button({ label, key, target, icon: picture, badge, is_dim, is_current }, props = {}) {
  const classes = [is_dim && "dim", is_current && "current"].filter(Boolean).join(" ");
  const content = [picture && icon(picture), keyCap(key), !!key && " ", h("span", { class: "label" }, label), !!badge && h("span", { class: "badge" }, badge)];
  return target ? h("button", { ...targeting(target), class: classes, ...props }, content) : h("span", {}, content);
}
