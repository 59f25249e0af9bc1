/** Turns the mouse and fingers on the map into clicks on cells, drags and zooms. */

import { MARKER_RADIUS } from "./edge-markers.js";
import { state, stepsBetween } from "./state.js";

export const HOLD_MS = 450;
/** A pointer that moves further than this is dragging. */
const DRAG_PIXELS = 14;
/** How far a finger lands from where its owner meant it to. */
const FINGER_ERROR = 12;
/** Each later target in the list must be this much nearer to the finger, to beat an earlier one. */
const PRIORITY_PIXELS = 4;
const WHEEL_PIXELS_TO_DOUBLE = 300;

/**
 * @param {import("./map.js").MapView} map
 * @param {Send} send
 */
export function listenToPointer(map, send) {
  const { canvas, camera } = map;
  /** Where each pointer that is down now is. @type {Map<number, Pos>} */
  const pointers = new Map();
  /** The press that will be a click, unless it moves, lasts or is joined by another. @type {Pos | null} */
  let press = null;
  let [holdTimer, hovered] = [0, ""];

  /** @type {(gesture: Gesture, point: Pos) => void} */
  const sendGesture = (gesture, point) => {
    const marker = map.markers.findLast((it) => distance(it.point, point) <= MARKER_RADIUS + 4);
    const cell = marker?.cell ?? (gesture === "tap" || gesture === "hold" ? tappedCell(map, point) : camera.toCell(point));
    if (gesture !== "hover" || String(cell) !== hovered) send({ point: { gesture, target: { cell } } });
    hovered = String(cell);
  };
  const cancelPress = () => {
    clearTimeout(holdTimer);
    press = null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    const point = pointOf(event);
    cancelPress();
    if (event.button === 2) return sendGesture("right_click", point);
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, point);
    if (pointers.size > 1) return;
    press = point;
    if (event.pointerType === "mouse") return;
    holdTimer = setTimeout(() => {
      cancelPress();
      pointers.delete(event.pointerId);
      sendGesture("hold", point);
    }, HOLD_MS);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [point, last] = [pointOf(event), pointers.get(event.pointerId)];
    if (!last) return event.pointerType === "mouse" ? sendGesture("hover", point) : undefined;
    if (press && distance(press, point) <= DRAG_PIXELS) return;
    cancelPress();
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) camera.zoom(Math.max(1, distance(other, point)) / Math.max(1, distance(other, last)));
    else camera.drag([point[0] - last[0], point[1] - last[1]]);
    pointers.set(event.pointerId, point);
    map.requestFrame();
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      if (press && type === "pointerup") sendGesture(event.pointerType === "mouse" ? "click" : "tap", press);
      cancelPress();
      pointers.delete(event.pointerId);
    });
  }
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "mouse" && state.marks?.hover) send({ point: { gesture: "hover", target: "outside" } });
    hovered = "";
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // A tap's late click would land on whatever the tap has opened.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.zoom(2 ** (-(event.deltaMode ? 40 * event.deltaY : event.deltaY) / WHEEL_PIXELS_TO_DOUBLE));
    map.requestFrame();
  });
}

/**
 * The cell that a finger is meant for: a target near it, or else the cell under it.
 * @param {import("./map.js").MapView} map
 * @param {Pos} point
 */
function tappedCell({ camera, myCell }, point) {
  const under = camera.toCell(point);
  // Beside the hero, a tap that is meant for the middle of an empty cell must stay there, since it may be a dodge.
  const isStep = stepsBetween(under, myCell) <= 1 && camera.cell > 2 * FINGER_ERROR;
  const reach = isStep ? Math.min(FINGER_ERROR, camera.cell / 2 - FINGER_ERROR) : FINGER_ERROR;
  let [best, bestGap] = [under, Infinity];
  for (const cell of state.marks?.tap_targets ?? []) {
    const [dx, dy] = camera.toScreen(cell).map((middle, axis) => Math.max(0, Math.abs(point[axis] - middle) - camera.cell / 2));
    const gap = Math.hypot(dx, dy);
    if (gap === 0) return cell;
    if (gap < reach && gap < bestGap - PRIORITY_PIXELS) [best, bestGap] = [cell, gap];
  }
  return best;
}

/** @type {(event: MouseEvent) => Pos} */
const pointOf = (event) => [event.clientX, event.clientY];

/** @type {(a: Pos, b: Pos) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
