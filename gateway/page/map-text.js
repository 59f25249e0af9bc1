/** Keeps a hidden copy of the map as text, for screen readers and braille displays. */

import { byId } from "./dom.js";
import { looks, state } from "./state.js";

/** The copy is made at most this often. */
const INTERVAL_MS = 120;

let timer = 0;

/** @param {import("./terrain.js").Terrain} terrain */
export function updateMapText(terrain) {
  timer ||= setTimeout(() => {
    timer = 0;
    byId("map-text").textContent = state.figures ? asText(terrain, state.figures.all) : "";
  }, INTERVAL_MS);
}

/**
 * @param {import("./terrain.js").Terrain} terrain
 * @param {Figure[]} figures
 */
function asText(terrain, figures) {
  const [[left, top], [right, bottom]] = terrain.knownCorners();
  /** @type {(kind: string | null) => string} */
  const glyph = (kind) => (kind ? (looks.get(kind)?.glyph ?? "?") : " ");
  /** @type {string[][]} */
  const rows = [];
  for (let y = top; y <= bottom; y++) rows.push(Array.from({ length: right - left + 1 }, (_, x) => glyph(terrain.kindAt(left + x, y))));
  for (const { at, icon, role } of figures) rows[at[1] - top]?.splice(at[0] - left, 1, role === "hero" ? "@" : glyph(icon[0]));
  return rows.map((row) => row.join("").trimEnd()).join("\n");
}
