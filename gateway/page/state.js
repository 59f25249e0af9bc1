/** What the gateway has told the page to show. */

/** @type {State} */
export const state = {
  mode: {
    is_touch: matchMedia("(pointer: coarse)").matches,
    has_glyphs: false,
    music: "off",
    effects: "off",
    has_reduced_motion: false,
    tune: "",
    back: null,
    is_awaited: false,
  },
  palette: { panels: {}, map: {} },
  dialog: null,
  cutscene: null,
  replay: null,
  figures: null,
  light: null,
  marks: null,
  steps: null,
  banner: null,
  guide: null,
  party: null,
  in_sight: null,
  boss: null,
  details: null,
  controls: null,
  chat: null,
};

/** @type {Map<string, Look>} */
export const looks = new Map();

const systemMotion = matchMedia("(prefers-reduced-motion: reduce)");
let isSystemStill = systemMotion.matches;
systemMotion.addEventListener("change", (event) => (isSystemStill = event.matches));

/** Whether the player has asked for reduced motion, here or in their system's settings. */
export function isStill() {
  return state.mode.has_reduced_motion || isSystemStill;
}

/** @param {number} seat */
export function seatColor(seat) {
  return state.palette.map[`seat${seat % 8}`];
}

/** @type {(a: Pos, b: Pos) => boolean} */
export const isSameCell = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {(a: Pos, b: Pos) => number} */
export const stepsBetween = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));
