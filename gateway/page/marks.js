/** Draws what lies over cells: clouds, coming attacks, aims, routes, pings and the cursor. */

import { CELL, drawPicture, pictureOf, spriteOf } from "./sprites.js";
import { seatColor, state } from "./state.js";
import { paintGlyphTile } from "./terrain.js";

export const MARKED = "#ff2440";
const AIMED = "#5aa0e6";
const ROUTE = "#78c8ff";
const SHIELDED = "#8c9cb8";
const CLOUD_FRAME_MS = 260;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Marks} marks
 * @param {number} time
 */
export function drawUnderFigures(ctx, marks, time) {
  for (const [[x, y], kind] of marks.clouds) {
    ctx.save();
    ctx.translate(x * CELL, y * CELL);
    ctx.globalAlpha = 0.85;
    if (spriteOf(kind)) drawPicture(ctx, pictureOf([kind, null], { nth: x + y + Math.floor(time / CLOUD_FRAME_MS) }), CELL / 2, CELL);
    else paintGlyphTile(ctx, kind);
    ctx.restore();
  }
  fill(ctx, marks.shielded, SHIELDED, 0.35);
  for (const { seat, aimed, path } of marks.intentions) {
    fill(ctx, aimed, seatColor(seat), 0.25);
    dot(ctx, path, seatColor(seat));
  }
  fill(ctx, marks.aimed, AIMED, 0.5);
  dot(ctx, marks.bolt_path, AIMED);
  dot(ctx, marks.route, ROUTE);
  fill(ctx, marks.marked, MARKED, 0.5 + 0.15 * Math.sin(time / 170));
  // The cross tells a mark from an aim without the help of colour.
  Object.assign(ctx, { strokeStyle: "#ffffffb0", lineWidth: 1 });
  ctx.beginPath();
  for (const [x, y] of marks.marked) {
    for (const [from, to] of [[4, 12], [12, 4]]) {
      ctx.moveTo(x * CELL + from, y * CELL + 4);
      ctx.lineTo(x * CELL + to, y * CELL + 12);
    }
  }
  ctx.stroke();
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Marks} marks
 * @param {number} time
 */
export function drawOverFigures(ctx, { marked, intentions, pings, warning, hover, cursor }, time) {
  // Whoever stands on a mark would hide it.
  fill(ctx, marked, MARKED, 0.22);
  Object.assign(ctx, { strokeStyle: MARKED, lineWidth: 1.25 + 0.5 * Math.sin(time / 170) });
  for (const [x, y] of marked) ctx.strokeRect(x * CELL, y * CELL, CELL, CELL);
  for (const { seat, target } of intentions) if (target) bracket(ctx, target, seatColor(seat), 0);
  for (const [cell, seat] of pings) bracket(ctx, cell, seatColor(seat), 2 + 2 * Math.sin(time / 110));
  if (warning) bracket(ctx, warning, state.palette.map.harm, 1);
  if (hover) bracket(ctx, hover, ROUTE, 0);
  if (cursor) bracket(ctx, cursor[0], cursor[1] ? "#ffffff" : state.palette.map.harm, 1);
}

/** @type {(ctx: CanvasRenderingContext2D, cells: Pos[], color: string, alpha: number) => void} */
function fill(ctx, cells, color, alpha) {
  Object.assign(ctx, { fillStyle: color, globalAlpha: alpha });
  for (const [x, y] of cells) ctx.fillRect(x * CELL + 0.5, y * CELL + 0.5, CELL - 1, CELL - 1);
  ctx.globalAlpha = 1;
}

/** @type {(ctx: CanvasRenderingContext2D, cells: Pos[], color: string) => void} */
function dot(ctx, cells, color) {
  ctx.fillStyle = color;
  for (const [x, y] of cells) ctx.fillRect(x * CELL + 7, y * CELL + 7, 2, 2);
}

/**
 * Draws the four corners of a cell, `gap` pixels outside it.
 * @type {(ctx: CanvasRenderingContext2D, cell: Pos, color: string, gap: number) => void}
 */
function bracket(ctx, [x, y], color, gap) {
  ctx.fillStyle = color;
  for (const [dx, dy] of [[1, 1], [-1, 1], [1, -1], [-1, -1]]) {
    const [left, top] = [(x + 0.5) * CELL + dx * (CELL / 2 + gap), (y + 0.5) * CELL + dy * (CELL / 2 + gap)];
    ctx.fillRect(left, top, -4 * dx, -dy);
    ctx.fillRect(left, top, -dx, -4 * dy);
  }
}
