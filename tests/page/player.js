/* global buttonPoint, cellPoint, findButton, pageModule */
/** A simple player, who goes only by what the page shows. It runs inside the page, after `rig/page.js`. */

const DIRECTIONS = { "0,-1": "k", "0,1": "j", "-1,0": "h", "1,0": "l", "-1,-1": "y", "1,-1": "u", "-1,1": "b", "1,1": "n" };
/** The words on the big button that are worth a press. */
const WORTH_DOING = ["Lift", "Vote", "Go", "Stairs", "Choose", "Wear", "Wait"];

/**
 * The next input, as `{ key }` or `{ point }`, or null if there is nothing to do but wait.
 * `stuckFor` counts the inputs since the map last showed anything new.
 */
export async function nextInput(usesKeys, stuckFor) {
  const [{ state, stepsBetween }, { map }] = await Promise.all([pageModule("state"), pageModule("main")]);
  const { dialog, marks, figures, controls, guide, banner } = state;
  const press = (label, within) => {
    const key = findButton(label, within)?.querySelector("kbd")?.textContent;
    return usesKeys ? key && { key: { Esc: "Escape", Space: " " }[key] ?? key } : { point: buttonPoint(label, within) };
  };
  if (state.cutscene) return press("Skip");
  if (dialog) return inDialog(dialog, (label) => press(label, "#dialog"));
  if (!figures) return null;

  const here = figures.me[1];
  const towards = (from, to) => ({ key: DIRECTIONS[to.map((value, axis) => Math.sign(value - from[axis]))] });
  const isOnScreen = (cell) => document.elementFromPoint(...map.camera.toScreen(cell)) === map.canvas;
  const goTo = async (cell) => {
    if (usesKeys && marks.cursor) return stepsBetween(marks.cursor[0], cell) ? towards(marks.cursor[0], cell) : { key: "Enter" };
    if (usesKeys) return stepsBetween(here, cell) === 1 ? towards(here, cell) : { key: "x" };
    let nearest = cell;
    while (!isOnScreen(nearest)) nearest = nearest.map((value, axis) => value + Math.sign(here[axis] - value));
    return { point: await cellPoint(nearest) };
  };
  const button = (label) => controls.main.find((it) => it.label === label);
  if (button("Confirm")) return press(button("Confirm").is_dim ? "Cancel" : "Confirm", "#dock");
  if (banner.pieces.some((it) => it.label?.startsWith("Stop"))) return null;

  const lesson = guide?.title.split(" (")[0];
  if (lesson === "Moving" || lesson === "Doorways") {
    const rings = [...Array(map.terrain.size[0] * 7).keys()].map((nth) => [Math.floor(nth / 7), nth % 7]);
    return goTo(rings.findLast((cell) => map.terrain.kindAt(...cell) === "chalk_ring") ?? [here[0] + 1, here[1]]);
  }
  if (marks.cursor) return press("Close", "#dock");
  // A dodge goes towards the foes, or one that spits from afar would never be reached.
  const stepsToFoe = (cell) => Math.min(99, ...figures.all.filter((it) => it.role === "foe").map((it) => stepsBetween(cell, it.at)));
  const free = (state.steps?.safe ?? []).filter((cell) => stepsBetween(here, cell) === 1).sort((a, b) => stepsToFoe(a) - stepsToFoe(b));
  const isMarked = marks.marked.some((cell) => stepsBetween(here, cell) === 0);
  if ((isMarked || stuckFor % 6 === 5) && free.length) return goTo(free[stuckFor % free.length]);
  if (stuckFor % 6 === 4) return press("Wait", "#dock");

  const big = controls.main.at(-1);
  const foe = figures.all.find((it) => it.role === "foe" && stepsBetween(here, it.at) === 1);
  const ability = controls.slots.findLast((it) => it.badge?.startsWith("●") && !it.is_dim);
  const [health, most] = state.party.heroes[0].health;
  if (big.label === "Lift") return press("Lift", "#dock");
  if (health > 0 && 3 * health < most && findButton("Healing potion", "#dock")) return press("Healing potion", "#dock");
  if (foe && ability && stuckFor === 0) return press(ability.label, "#dock");
  if (foe && !foe.flags?.includes("invulnerable")) return goTo(foe.at);
  if (!button("Fight").is_dim) return press("Fight", "#dock");
  return press(WORTH_DOING.includes(big.label) ? big.label : "Explore", "#dock");
}

function inDialog({ title, rows, close }, press) {
  const labelled = (start) => rows.find((row) => row.label.startsWith(start))?.label;
  if (title === "The hearth") return labelled("I am ready") ? press(labelled("I am ready")) : null;
  if (title.startsWith("Which way?")) return press(rows[0].label);
  return press(title.startsWith("Choose") ? rows[0].label : (labelled("Take the stairs") ?? close.label));
}

/** What the test watches for. `scene` differs whenever anyone has moved or been hurt. */
export async function progress() {
  const { figures, boss, controls } = (await pageModule("state")).state;
  const isFighting = controls?.main.some((it) => it.label === "Fight" && !it.is_dim) ?? false;
  return { scene: JSON.stringify(figures?.all.map((it) => [it.at, it.health])), isFighting, hasHurtBoss: !!boss && boss.health[0] < boss.health[1] };
}
