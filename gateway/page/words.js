/** Draws names and numbers on the map. Each is painted once, since outlined text is slow to draw. */

import { context2d } from "./dom.js";
import { FONT, INK } from "./sprites.js";

/** The font's size in a cached picture, in its pixels. */
const FONT_PIXELS = 40;
const MAX_CACHED = 300;

/** @type {Map<string, HTMLCanvasElement>} */
const cache = new Map();

/**
 * Draws words with their middle at `x`, `y`.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} words
 * @param {string} color
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function drawWords(ctx, words, color, x, y, size) {
  const key = `${color} ${words}`;
  if (cache.size >= MAX_CACHED) cache.clear();
  const image = cache.get(key) ?? paint(words, color);
  cache.set(key, image);
  const [width, height] = [(image.width * size) / FONT_PIXELS, (image.height * size) / FONT_PIXELS];
  ctx.imageSmoothingEnabled = true;
  ctx.drawImage(image, x - width / 2, y - height / 2, width, height);
}

/**
 * @param {string} words
 * @param {string} color
 */
function paint(words, color) {
  // An emoji is wider than a letter, and the outline needs room too.
  const ctx = context2d(FONT_PIXELS * (1.25 * [...words].length + 0.5), 1.6 * FONT_PIXELS);
  const { width, height } = ctx.canvas;
  ctx.font = `bold ${FONT_PIXELS}px ${FONT}`;
  Object.assign(ctx, { fillStyle: color, strokeStyle: INK, lineWidth: FONT_PIXELS / 3.5, lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  ctx.strokeText(words, width / 2, height / 2);
  ctx.fillText(words, width / 2, height / 2);
  return ctx.canvas;
}
