/** Draws the hero's unanswered steps ahead. The gateway says which keys are steps, and which cells are safe. */

import { isSameCell, state, stepsBetween } from "./state.js";

/**
 * @param {Action[]} unanswered
 * @returns {Pos}
 */
export function predictedCell(unanswered) {
  const { figures, steps } = state;
  let at = figures?.me[1] ?? [0, 0];
  if (!steps) return at;
  for (const { key, point } of unanswered.filter((action) => action.point?.gesture !== "hover").slice(0, steps.most)) {
    const offset = key && steps.keys[key.name];
    const isClick = point?.gesture === "click" || point?.gesture === "tap";
    /** @type {Pos | undefined} */
    const to = offset ? [at[0] + offset[0], at[1] + offset[1]] : isClick && typeof point.target === "object" ? point.target.cell : undefined;
    if (!to || stepsBetween(at, to) !== 1 || !steps.safe.some((cell) => isSameCell(cell, to))) break;
    at = to;
  }
  return at;
}
