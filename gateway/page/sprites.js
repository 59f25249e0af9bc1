/** Turns the content's rows of letters into pictures, and adds their outlines. */

import { context2d } from "./dom.js";
import { looks, seatColor, state } from "./state.js";

/**
 * @typedef {[number, number, number]} Rgb
 * @typedef {{image: HTMLCanvasElement, width: number, height: number, isSmooth?: boolean}} Picture Its size is in sprite pixels, without the margin.
 * @typedef {object} Style
 * @property {string} [color] What the ramp `own` is made from, if not the thing's own colour.
 * @property {number} [nth] Which of the sprite's pictures.
 * @property {string} [outline]
 * @property {string} [fill] One colour for every pixel, as in a hit's flash.
 * @property {boolean} [isMirrored] Glyphs are never mirrored.
 */

/** A cell's side, in sprite pixels. */
export const CELL = 16;
export const FONT = 'ui-monospace, "Cascadia Mono", "DejaVu Sans Mono", Menlo, Consolas, monospace';
export const INK = "#100c14";
/** Every picture has this much room round it, for its outline. */
const MARGIN = 1;
const GLYPH_SCALE = 4;
const DEFAULT_COLOR = "#e0a040";
const FETCH_TIMEOUT_MS = 15000;

/** @type {Map<string, Sprite>} */
const sprites = new Map();
/** @type {Record<string, {colors: string[]}>} */
let ramps = {};
/** @type {Map<string, Picture>} */
const pictures = new Map();

/** Goes up whenever a different sheet of sprites is loaded. */
export let sheetNumber = 0;
let sheetText = "";

export async function loadSprites() {
  const text = await (await fetch(new URL("sprites.json", import.meta.url), { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) })).text();
  if (text === sheetText) return;
  /** @type {{ramps: typeof ramps, sprites: Record<string, Sprite>}} */
  const sheet = JSON.parse(text);
  [ramps, sheetText, sheetNumber] = [sheet.ramps, text, sheetNumber + 1];
  pictures.clear();
  sprites.clear();
  for (const [id, sprite] of Object.entries(sheet.sprites)) sprites.set(id, { ...sheet.sprites[sprite.like ?? id], ...sprite });
}

/**
 * The page's own pictures have no glyph, so they stay when the player chooses glyphs.
 * @param {string} id
 */
export function spriteOf(id) {
  return state.mode.has_glyphs && !id.startsWith("page.") ? undefined : sprites.get(id);
}

/**
 * A thing with no sprite gets its glyph on a token.
 * @param {Icon} icon
 * @param {Style} style
 */
export function pictureOf([id, seat], { color, nth = 0, outline = INK, fill, isMirrored = false } = {}) {
  const [sprite, look] = [spriteOf(id), looks.get(id)];
  color ??= seat === null ? (look?.color ?? DEFAULT_COLOR) : seatColor(seat);
  const [glyph, index] = [seat === null ? (look?.glyph ?? "?") : "@", nth % (sprite?.pixels.pictures.length ?? 1)];
  const key = `${sprite ? id : glyph} ${!sprite} ${state.mode.has_glyphs} ${color} ${index} ${outline} ${fill} ${isMirrored}`;
  let picture = pictures.get(key);
  if (!picture) {
    picture = sprite ? paint(sprite, index, color, { outline, fill, isMirrored }) : paintGlyph(glyph, fill ?? color, outline);
    pictures.set(key, picture);
  }
  return picture;
}

/**
 * Draws a picture with the middle of its bottom edge at `x`, `y`.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Picture} picture
 * @param {number} x
 * @param {number} y
 */
export function drawPicture(ctx, { image, width, height, isSmooth = false }, x, y) {
  ctx.imageSmoothingEnabled = isSmooth;
  ctx.drawImage(image, x - width / 2 - MARGIN, y - height - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} width
 * @param {number} x
 * @param {number} y
 */
export function drawShadow(ctx, width, x, y) {
  ctx.fillStyle = "#00000055";
  ctx.fillRect(x - width / 2 + 2, y - 2, width - 4, 2);
  ctx.fillRect(x - width / 2 + 4, y - 3, width - 8, 4);
}

/**
 * The sprite's colours, in the order of its letters.
 * @param {Sprite} sprite
 * @param {string} own
 */
export function colorsOf(sprite, own) {
  const shadow = /** @type {Rgb} */ ([20, 12, 40]);
  const ownRamp = [mix(rgb(own), shadow, 0.68), mix(rgb(own), shadow, 0.36), rgb(own), mix(rgb(own), [255, 250, 230], 0.55)];
  return (sprite.ramps ?? []).flatMap((id) => (id === "own" ? ownRamp : ramps[id].colors.map(rgb)));
}

/**
 * @param {Sprite} sprite
 * @param {number} index
 * @param {string} own
 * @param {Style & {outline: string}} style
 * @returns {Picture}
 */
function paint(sprite, index, own, { outline, fill, isMirrored }) {
  const [{ width, pictures: all }, colors] = [sprite.pixels, colorsOf(sprite, own)];
  const [letters, hasOutline] = [all[index], (sprite.form ?? "figure") === "figure"];
  const height = letters.length / width;
  const ctx = context2d(width + 2 * MARGIN, height + 2 * MARGIN);
  const data = ctx.createImageData(ctx.canvas.width, ctx.canvas.height);
  /** @type {(x: number, y: number) => string} */
  const letterAt = (x, y) => (x >= 0 && x < width && letters[y * width + (isMirrored ? width - 1 - x : x)]) || ".";
  const [ink, edge, solid] = [rgb(INK), rgb(outline), fill ? rgb(fill) : undefined];
  for (let y = -MARGIN; y < height + MARGIN; y++) {
    for (let x = -MARGIN; x < width + MARGIN; x++) {
      const letter = letterAt(x, y);
      const isEdge = hasOutline && letterAt(x - 1, y) + letterAt(x + 1, y) + letterAt(x, y - 1) + letterAt(x, y + 1) !== "....";
      if (letter === "." && !isEdge) continue;
      const color = letter === "." ? edge : (solid ?? (letter === "#" ? ink : (colors[letter.charCodeAt(0) - 97] ?? [255, 255, 255])));
      data.data.set([...color, 255], 4 * ((y + MARGIN) * data.width + x + MARGIN));
    }
  }
  ctx.putImageData(data, 0, 0);
  return { image: ctx.canvas, width, height };
}

/**
 * @param {string} glyph
 * @param {string} color
 * @param {string} outline
 * @returns {Picture}
 */
function paintGlyph(glyph, color, outline) {
  const [side, isBare] = [CELL + 2 * MARGIN, state.mode.has_glyphs];
  const ctx = context2d(side * GLYPH_SCALE, side * GLYPH_SCALE);
  ctx.scale(GLYPH_SCALE, GLYPH_SCALE);
  if (!isBare || outline !== INK) {
    Object.assign(ctx, { fillStyle: INK, strokeStyle: outline === INK ? color : outline });
    ctx.arc(side / 2, side / 2, CELL / 2 - 1, 0, 2 * Math.PI);
    ctx.fill();
    ctx.stroke();
  }
  Object.assign(ctx, { fillStyle: color, font: `bold ${isBare ? 14 : 10}px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  ctx.fillText(glyph, side / 2, side / 2 + 0.5);
  return { image: ctx.canvas, width: CELL, height: CELL, isSmooth: true };
}

/** @type {(hex: string) => Rgb} */
const rgb = (hex) => /** @type {Rgb} */ ([1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));

/** @type {(from: Rgb, to: Rgb, share: number) => Rgb} */
const mix = (from, to, share) => /** @type {Rgb} */ (from.map((value, i) => value + (to[i] - value) * share));
