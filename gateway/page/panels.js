/** Lays out what surrounds the map. */

import { byId, h, patch } from "./dom.js";
import { state } from "./state.js";
import { button, colored, cssColor, icon, spaced, targeting } from "./widgets.js";

/** A phone has no room for the list of what is in sight, so it does not spend time on it. */
let hasSidebar = false;
new ResizeObserver(([{ contentRect }]) => {
  hasSidebar = contentRect.width > 0;
  requestAnimationFrame(() => showPanels((part) => part === "in_sight"));
}).observe(byId("in-sight"));

/** For each part of the state, the elements that show it, by id. */
const PANELS = {
  banner: () => {
    byId("top").dataset.urgency = state.banner?.urgency;
    const pieces = state.banner?.pieces ?? [];
    // A phone has no room for buttons among the words, so there they follow them.
    const [inline, after] = state.mode.is_touch ? [pieces.filter(isWords), pieces.filter((it) => !isWords(it))] : [pieces, []];
    return { banner: [h("p", {}, inline.flatMap((it) => [piece(it), " "])), ...after.map(piece)], corner: [state.banner?.corner] };
  },
  guide: ({ guide } = state) => ({
    guide: guide && [h("p", {}, h("strong", {}, guide.title), " ", guide.pieces.map(piece)), guide.dismiss && dismissButton(guide.dismiss)],
  }),
  party: ({ party } = state) => ({ heroes: party?.heroes.map(entry), totals: party && spaced(party.totals) }),
  in_sight: () => ({ "in-sight": hasSidebar ? state.in_sight?.map(entry) : [] }),
  boss: ({ boss } = state) => ({ boss: boss && [entry(boss)] }),
  details: () => ({
    details: state.details?.map(({ title, note, prose }) => h("div", {}, h("h2", {}, title, " ", h("small", {}, note)), prose.map((it) => colored(it, "p")))),
  }),
  controls: ({ controls } = state) => ({
    slots: controls?.slots.map((it) => button(it)),
    actions: controls?.main.map((it) => button(it)),
    tools: controls?.tools.map((it) => button(it)),
    hints: controls?.hints.flatMap((it) => [button(it), " "]),
  }),
  replay: ({ replay } = state) => ({
    replay: replay && [
      h("p", {}, colored(replay.place), " ", replay.time),
      h("input", { id: "seek", type: "range", min: 1, max: replay.last_step, "aria-label": "Moment in the replay" }),
      h("div", {}, replay.buttons.map((it) => button(it)), h("button", { type: "button", "data-copy": "" }, "Copy the link")),
    ],
  }),
};

/** @param {(part: string) => boolean} hasChanged */
export function showPanels(hasChanged) {
  for (const [part, describe] of Object.entries(PANELS)) {
    if (hasChanged(part)) for (const [id, children] of Object.entries(describe())) patch(byId(id), children ?? []);
  }
  const seek = /** @type {HTMLInputElement | null} */ (document.getElementById("seek"));
  if (seek && !seek.matches(":active")) seek.valueAsNumber = state.replay?.step ?? 1;
}

/**
 * Adds only what is new, since a screen reader reads out whatever is added.
 * @param {NonNullable<Changes["log"]>} paragraphs
 */
export function showLog(paragraphs) {
  const log = byId("log");
  const old = new Map([...log.querySelectorAll("p")].map((element) => [Number(element.dataset.number), element]));
  for (const [number, element] of old) if (paragraphs.every(([kept]) => kept !== number)) element.remove();
  paragraphs.forEach(([number, texts], index) => {
    const element = old.get(number) ?? log.insertBefore(document.createElement("p"), log.children[index] ?? null);
    element.dataset.number = String(number);
    if (texts) patch(element, spaced(texts));
  });
}

/** @param {Piece} of */
const isWords = (of) => typeof of === "string";

/** @param {Piece} of */
const piece = (of) => (isWords(of) ? of : button(of));

/** @param {ButtonState} of */
const dismissButton = ({ label, target }) => h("button", { ...targeting(target), class: "dismiss", "aria-label": label }, "×");

/** @param {Entry} entry */
function entry({ icon: picture, name, health, state: doing, notes, target }) {
  const bar = health && { share: `${(100 * health[0]) / Math.max(1, health[1])}%`, tint: cssColor(health[2]) };
  return h(
    "button",
    { ...targeting(target), class: "entry", "data-hover": true },
    picture && icon(picture),
    h("span", { class: "name" }, colored(name), " "),
    health && h("span", { class: "health", vars: bar ?? {} }, String(health[0]), h("span", { class: "most" }, `/${health[1]}`), " "),
    h("span", { class: "state" }, colored(doing), " "),
    h("span", { class: "notes" }, spaced(notes)),
  );
}
