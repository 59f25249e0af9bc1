/**
 * Points from the edge of the map to the friends, foes, attacks and pings that are off the screen, and
 * points out the landmarks of a whole floor.
 */

import { byId } from "./dom.js";
import { has } from "./figures.js";
import { MARKED } from "./marks.js";
import { CELL, INK, drawPicture, pictureOf } from "./sprites.js";
import { seatColor, state, stepsBetween } from "./state.js";
import { drawWords } from "./words.js";

/** @typedef {{cell: Pos, color: string, icon?: Icon, sign?: string, point: Pos, angle: number}} Marker */

export const MARKER_RADIUS = 15;
const INSET = MARKER_RADIUS + 7;
const MAX_MARKERS = 12;

/**
 * @param {import("./camera.js").Camera} camera
 * @param {Figure[]} figures
 * @param {Marks} marks
 * @param {Pos} here
 */
export function placeMarkers(camera, figures, marks, here) {
  const { left, top, right, bottom } = camera.clear;
  /** @type {(subject: {cell: Pos}) => boolean} */
  const isHidden = ({ cell }) => {
    const [x, y] = camera.toScreen(cell);
    // On a phone that lies sideways, the map also shows above the buttons.
    const isOutToTheRight = x > right && document.elementFromPoint(x, y) !== byId("map");
    return x < left || isOutToTheRight || y < top || y > bottom;
  };
  /** @type {(a: {cell: Pos}, b: {cell: Pos}) => number} */
  const nearestFirst = (a, b) => stepsBetween(a.cell, here) - stepsBetween(b.cell, here);
  const tracked = figures.filter((figure) => has(figure, "tracked")).map((figure) => {
    const seat = figure.icon[1];
    return { cell: figure.at, icon: figure.icon, color: seat === null || has(figure, "down") ? state.palette.map.harm : seatColor(seat) };
  });
  const subjects = [
    ...marks.pings.map(([cell, seat]) => ({ cell, color: seatColor(seat), sign: "!" })).filter(isHidden),
    ...marks.marked.map((cell) => ({ cell, color: MARKED, sign: "×" })).filter(isHidden).sort(nearestFirst).slice(0, 1),
    ...tracked.filter(isHidden).sort(nearestFirst),
  ];
  /** @type {Marker[]} */
  const markers = [];
  for (const subject of subjects.slice(0, MAX_MARKERS)) {
    const [x, y] = camera.toScreen(subject.cell);
    /** @type {Pos} */
    const ideal = [Math.max(left + INSET, Math.min(x, right - INSET)), Math.max(top + INSET, Math.min(y, bottom - INSET))];
    // Slide along the edge, further each way in turn, to a place that no other marker has.
    const places = [0, 1, -1, 2, -2, 3, -3].map((nth) => {
      const along = nth * (2 * MARKER_RADIUS + 2);
      return /** @type {Pos} */ (x < left || x > right ? [ideal[0], ideal[1] + along] : [ideal[0] + along, ideal[1]]);
    });
    const point = places.find(([px, py]) => {
      const isInside = px > left && px < right && py > top && py < bottom;
      return isInside && markers.every((other) => Math.hypot(other.point[0] - px, other.point[1] - py) > 2 * MARKER_RADIUS);
    });
    if (point) markers.push({ ...subject, point, angle: Math.atan2(y - point[1], x - point[0]) });
  }
  return markers;
}

/**
 * Puts a marker above each landmark's cell.
 * @param {import("./camera.js").Camera} camera
 * @param {[Pos, Icon][]} landmarks
 * @returns {Marker[]}
 */
export function placeLandmarks(camera, landmarks) {
  return landmarks.map(([cell, icon]) => {
    const [[x, y], seat] = [camera.toScreen(cell), icon[1]];
    return { cell, icon, color: seat === null ? state.palette.map.faint : seatColor(seat), point: [x, y - INSET], angle: Math.PI / 2 };
  });
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Marker[]} markers
 * @param {number} density
 */
export function drawMarkers(ctx, markers, density) {
  for (const { point, angle, color, icon, sign } of markers) {
    ctx.setTransform(density, 0, 0, density, point[0] * density, point[1] * density);
    Object.assign(ctx, { fillStyle: INK, strokeStyle: color, lineWidth: 2 });
    ctx.beginPath();
    ctx.arc(0, 0, MARKER_RADIUS, angle + 0.45, angle - 0.45);
    ctx.lineTo(Math.cos(angle) * INSET, Math.sin(angle) * INSET);
    ctx.closePath();
    ctx.fill();
    ctx.stroke();
    if (sign) drawWords(ctx, sign, color, 0, 1, 20);
    if (!icon) continue;
    const picture = pictureOf(icon);
    const scale = (1.4 * CELL) / Math.max(picture.width, picture.height);
    ctx.scale(scale, scale);
    drawPicture(ctx, picture, 0, picture.height / 2);
  }
}
