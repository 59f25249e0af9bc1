/** Draws heroes, monsters and things, and glides them from cell to cell. */

import { CELL, INK, drawPicture, drawShadow, pictureOf, spriteOf } from "./sprites.js";
import { isSameCell, isStill, seatColor, state, stepsBetween } from "./state.js";
import { drawWords } from "./words.js";

/** @typedef {{figure: Figure, from: Pos, to: Pos, since: number, isFacingLeft: boolean}} Mover */

const GLIDE_MS = 110;
/** A move of more cells than this is a jump. */
const MAX_GLIDE_CELLS = 4;
const FRAME_MS = 300;
const ELITE = "#c060ff";
const INVULNERABLE = "#a0e0ff";
const FIRE = "#ff9628";

export class Figures {
  /** From back to front. @type {Map<number, Mover>} */
  #movers = new Map();
  #me = 0;
  /** The cells that have a creature on them, which a name must not cover. @type {Set<string>} */
  #occupied = new Set();

  /**
   * @param {NonNullable<State["figures"]>} figures
   * @param {Pos} myCell Where the player's hero is drawn, which may be ahead of where the server has them.
   * @param {number} time
   */
  update({ me: [me], all }, myCell, time) {
    const inOrder = [...all].sort((a, b) => layerOf(a) - layerOf(b) || a.at[1] - b.at[1]);
    /** @type {(figure: Figure) => [number, Mover]} */
    const move = (figure) => {
      const [old, to] = [this.#movers.get(figure.id), figure.id === me ? myCell : figure.at];
      if (!old) return [figure.id, { figure, from: to, to, since: -Infinity, isFacingLeft: figure.role === "foe" && to[0] > myCell[0] }];
      if (isSameCell(old.to, to)) return [figure.id, { ...old, figure }];
      const from = stepsBetween(old.to, to) > MAX_GLIDE_CELLS ? to : positionOf(old, time);
      return [figure.id, { figure, from, to, since: time, isFacingLeft: to[0] === old.to[0] ? old.isFacingLeft : to[0] < old.to[0] }];
    };
    [this.#movers, this.#me] = [new Map(inOrder.map(move)), me];
    this.#occupied = new Set([...this.#movers.values()].filter(({ figure }) => figure.role !== "thing").map(({ to }) => String(to)));
  }

  /**
   * @param {number} id
   * @param {Pos} cell
   */
  face(id, cell) {
    const mover = this.#movers.get(id);
    if (mover && cell[0] !== mover.to[0]) mover.isFacingLeft = cell[0] < mover.to[0];
  }

  /**
   * @param {number} id
   * @param {number} time
   */
  position(id, time) {
    const mover = this.#movers.get(id);
    return mover && positionOf(mover, time);
  }

  /** @param {number} time */
  isGliding(time) {
    return !isStill() && [...this.#movers.values()].some(({ since }) => time - since < GLIDE_MS);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {import("./animations.js").Animations} animations
   * @param {(cell: Pos) => boolean} isInSight
   * @param {number} time
   */
  draw(ctx, animations, isInSight, time) {
    const placed = [...this.#movers.values()].map((mover) => {
      const [x, y] = positionOf(mover, time);
      return { mover, x: (x + 0.5) * CELL, y: (y + 1) * CELL - 1 };
    });
    for (const { mover, x, y } of placed) this.#drawBase(ctx, mover.figure, x, y);
    for (const { mover, x, y } of placed) {
      const isFaint = has(mover.figure, "spent") || (mover.figure.role === "thing" && !isInSight(mover.to));
      const { offset, fill } = animations.poseOf(mover.figure.id, mover.to, time);
      if (isFaint) ctx.globalAlpha = 0.5;
      drawBody(ctx, mover, [x + offset[0], y + offset[1]], fill, time);
      if (isFaint) ctx.globalAlpha = 1;
    }
    for (const { mover, x, y } of placed) this.#drawLabels(ctx, mover.figure, x, y);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Figure} figure
   * @param {number} x
   * @param {number} y
   */
  #drawBase(ctx, { id, icon, role }, x, y) {
    const sprite = spriteOf(icon[0]);
    if (sprite && (sprite.form ?? "figure") === "figure") drawShadow(ctx, sprite.pixels.width, x, y + 1);
    const ring = id === this.#me ? seatColor(icon[1] ?? 0) : (role === "ally" || role === "person") && state.palette.map.good;
    if (!ring) return;
    Object.assign(ctx, { strokeStyle: ring, lineWidth: 1 });
    ctx.beginPath();
    ctx.ellipse(x, y - 1, 7.5, 2.5, 0, 0, 2 * Math.PI);
    ctx.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Figure} figure
   * @param {number} x
   * @param {number} y
   */
  #drawLabels(ctx, figure, x, y) {
    const { health, statuses = [], name, icon, role } = figure;
    const top = y - (spriteOf(icon[0])?.pixels.width ?? CELL);
    if (health && health[0] < health[1]) {
      ctx.fillStyle = INK;
      ctx.fillRect(x - 7, top - 0.5, 14, 2.5);
      ctx.fillStyle = role === "foe" ? state.palette.map.harm : state.palette.map.good;
      ctx.fillRect(x - 6.5, top, Math.ceil((26 * health[0]) / health[1]) / 2, 1.5);
    }
    statuses.slice(0, 4).forEach((color, nth) => {
      ctx.fillStyle = INK;
      ctx.fillRect(x - 8, y - 13 + 3 * nth, 3, 3);
      ctx.fillStyle = color;
      ctx.fillRect(x - 7.5, y - 12.5 + 3 * nth, 2, 2);
    });
    if (has(figure, "asleep")) drawWords(ctx, "zZ", "#d3def0", x + 6, y - 13, 5);
    if (name && figure.id !== this.#me && !this.#occupied.has(String([figure.at[0], figure.at[1] - 1]))) {
      drawWords(ctx, [...name].slice(0, 6).join(""), seatColor(icon[1] ?? 0), x, top - 3, 4.5);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Mover} mover
 * @param {Pos} feet
 * @param {string | undefined} fill
 * @param {number} time
 */
function drawBody(ctx, { figure, isFacingLeft, since }, [x, y], fill, time) {
  const sprite = spriteOf(figure.icon[0]);
  const outline = has(figure, "bears_fire") ? FIRE : has(figure, "invulnerable") ? INVULNERABLE : has(figure, "elite") ? ELITE : INK;
  const hop = isStill() || time - since > GLIDE_MS ? 0 : 1.5 * Math.sin((Math.PI * (time - since)) / GLIDE_MS);
  const nth = sprite?.animated && !isStill() ? Math.floor(time / FRAME_MS) : 0;
  if (!has(figure, "down")) {
    const picture = pictureOf(figure.icon, { nth, outline, fill, isMirrored: isFacingLeft && figure.role !== "thing" });
    return drawPicture(ctx, picture, x, y - hop + (sprite ? 0 : 1));
  }
  ctx.save();
  ctx.transform(0, -1, 1, 0, x + CELL / 2, y + 2 - CELL / 2);
  drawPicture(ctx, pictureOf(figure.icon, { nth, outline: state.palette.map.harm, fill }), 0, 0);
  ctx.restore();
}

/** A large figure overlaps the cells beside it, so it goes behind whoever stands there. @type {(figure: Figure) => number} */
const layerOf = ({ role, icon }) => (role === "thing" ? 0 : (spriteOf(icon[0])?.pixels.width ?? CELL) > CELL ? 1 : 2);

/** @type {(figure: Figure, flag: NonNullable<Figure["flags"]>[number]) => boolean} */
export const has = (figure, flag) => figure.flags?.includes(flag) ?? false;

/**
 * @param {Mover} mover
 * @param {number} time
 * @returns {Pos}
 */
function positionOf({ from, to, since }, time) {
  const share = isStill() ? 1 : Math.min(1, Math.max(0, time - since) / GLIDE_MS);
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}
