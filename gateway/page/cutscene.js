/** Draws a story scene with the sprites. The gateway keeps its time, and says where each actor is. */

import { byId, context2d, h, patch } from "./dom.js";
import { FONT, drawPicture, pictureOf, spriteOf } from "./sprites.js";
import { isStill, state } from "./state.js";
import { button } from "./widgets.js";

/** A cell of the stage in sprite pixels, and the stage in cells. */
const [CELL_WIDTH, CELL_HEIGHT, COLUMNS, ROWS] = [4, 8, 56, 11];
/** The canvas's pixels for each sprite pixel, so that glyphs are sharp. */
const SCALE = 4;
const FRAME_MS = 300;

const ctx = context2d(COLUMNS * CELL_WIDTH * SCALE, ROWS * CELL_HEIGHT * SCALE, /** @type {HTMLCanvasElement} */ (byId("stage")));
/** Where each actor is drawn, on its way to its cell. @type {Map<string, Pos>} */
let positions = new Map();
let isFrameRequested = false;

export function showCutscene() {
  const { cutscene } = state;
  byId("cutscene").hidden = !cutscene;
  if (!cutscene) return positions.clear();
  const letters = [...cutscene.line];
  const typed = isStill() ? letters.length : cutscene.typed_chars;
  byId("scene-title").textContent = cutscene.title;
  // The rest of the line holds its place, so that words do not jump between rows.
  patch(byId("scene-line"), [letters.slice(0, typed).join(""), h("span", { class: "untyped" }, letters.slice(typed).join(""))]);
  patch(byId("scene-spoken"), [cutscene.line]);
  patch(byId("scene-buttons"), [...cutscene.buttons.map((it) => button(it)), h("p", {}, cutscene.warning)]);
  requestFrame();
}

function requestFrame() {
  if (!isFrameRequested) requestAnimationFrame(draw);
  isFrameRequested = true;
}

function draw() {
  isFrameRequested = false;
  const actors = state.cutscene?.actors ?? [];
  /** @type {(actor: CutsceneActor) => [string, Pos]} */
  const advance = ({ name, at }) => {
    const old = positions.get(name) ?? at;
    const isThere = isStill() || Math.hypot(at[0] - old[0], at[1] - old[1]) < 0.05;
    if (!isThere) requestFrame();
    return [name, isThere ? at : [old[0] + (at[0] - old[0]) / 6, old[1] + (at[1] - old[1]) / 6]];
  };
  positions = new Map(actors.map(advance));
  ctx.setTransform(SCALE, 0, 0, SCALE, 0, 0);
  ctx.clearRect(0, 0, COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT);
  for (const actor of [...actors.filter(isScenery), ...actors.filter((it) => !isScenery(it))]) {
    const [x, y] = positions.get(actor.name) ?? actor.at;
    ctx.save();
    ctx.translate(Math.round(x * CELL_WIDTH * SCALE) / SCALE, Math.round(y * CELL_HEIGHT * SCALE) / SCALE);
    drawActor(actor);
    ctx.restore();
  }
}

/** @param {CutsceneActor} actor */
const isScenery = ({ icon }) => (spriteOf(icon[0])?.form ?? "figure") !== "figure";

/**
 * An actor has the size of its glyphs. Scenery is repeated to fill that, and a figure stands in the middle.
 * @param {CutsceneActor} actor
 */
function drawActor(actor) {
  const { icon, glyphs, color } = actor;
  const [lines, sprite, flash] = [glyphs.trimEnd().split("\n"), spriteOf(icon[0]), isStill() ? null : actor.flash];
  if (!sprite) {
    Object.assign(ctx, { fillStyle: flash ?? color, font: `6.5px ${FONT}`, textBaseline: "top" });
    return lines.forEach((line, row) => [...line].forEach((glyph, column) => ctx.fillText(glyph, column * CELL_WIDTH, row * CELL_HEIGHT)));
  }
  const [width, height] = [Math.max(...lines.map((line) => [...line].length)) * CELL_WIDTH, lines.length * CELL_HEIGHT];
  const nth = sprite.animated && !isStill() ? Math.floor(performance.now() / FRAME_MS) : 0;
  const style = { nth, color: icon[1] === null ? color : undefined };
  if (isScenery(actor)) {
    ctx.beginPath();
    ctx.rect(0, 0, width, height);
    ctx.clip();
  }
  for (const picture of [pictureOf(icon, style), ...(flash ? [pictureOf(icon, { ...style, fill: flash })] : [])]) {
    if (!isScenery(actor)) drawPicture(ctx, picture, width / 2, height);
    for (let y = height; isScenery(actor) && y > 0; y -= picture.height) {
      for (let x = 0; x < Math.min(width, 2 * COLUMNS * CELL_WIDTH); x += picture.width) drawPicture(ctx, picture, x + picture.width / 2, y);
    }
    ctx.globalAlpha = 0.3;
  }
}
