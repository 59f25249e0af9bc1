/** Plays blows, missiles, blasts, numbers and deaths. They are drawn over the latest scene, so nothing waits for them. */

import { CELL, drawPicture, pictureOf } from "./sprites.js";
import { isStill, state } from "./state.js";
import { drawWords } from "./words.js";

/** With reduced motion, one still picture stands for a whole animation, for this long. */
const STILL_MS = 600;
const STILL_PROGRESS = 0.4;
/** Numbers stay longer than in a terminal, since they move. */
const NUMBER_MS = 850;
const LUNGE_PIXELS = 6;
const FLASH_SHARE = 0.14;

export class Animations {
  /** @type {{animation: MapAnimation, start: number, ms: number}[]} */
  #playing = [];

  /**
   * @param {MapAnimation[]} animations
   * @param {number} time
   */
  add(animations, time) {
    this.isPlaying(time); // Drops finished animations.
    for (const animation of animations) {
      const ms = isStill() ? STILL_MS : animation.type === "health" ? NUMBER_MS : animation.ms;
      this.#playing.push({ animation, start: time + (isStill() ? 0 : animation.delay_ms), ms });
    }
  }

  /** @param {number} time */
  isPlaying(time) {
    this.#playing = this.#playing.filter(({ start, ms }) => time < start + ms);
    return this.#playing.length > 0;
  }

  /**
   * How far a figure is from its cell, and the colour that it flashes in.
   * @param {number} id
   * @param {Pos} cell
   * @param {number} time
   */
  poseOf(id, cell, time) {
    /** @type {{offset: Pos, fill?: string}} */
    const pose = { offset: [0, 0] };
    if (isStill()) return pose;
    for (const { animation, start, ms } of this.#playing) {
      const progress = (time - start) / ms;
      if (progress < 0 || progress >= 1) continue;
      if (animation.type === "lunge" && animation.of.actor === id) {
        const reach = LUNGE_PIXELS * Math.sin(Math.PI * Math.sqrt(progress));
        pose.offset = /** @type {Pos} */ (animation.of.towards.map((value, axis) => Math.sign(value - cell[axis]) * reach));
      } else if (animation.type === "health" && animation.of.actor === id && animation.of.change.lost && progress < FLASH_SHARE) {
        pose.fill = "#ffffff";
      } else if (animation.type === "invulnerable" && animation.of === id && Math.floor(progress * 4) % 2 === 0) {
        pose.fill = "#a0e0ff";
      }
    }
    return pose;
  }

  /**
   * How far to move the whole map sideways, in sprite pixels.
   * @param {number} time
   */
  shake(time) {
    const shake = this.#playing.find(({ animation, start }) => animation.type === "shake" && start <= time);
    return shake && !isStill() ? 2 * Math.sin((time - shake.start) / 12) * Math.max(0, 1 - (time - shake.start) / shake.ms) : 0;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} time
   */
  draw(ctx, time) {
    for (const { animation, start, ms } of this.#playing) {
      const progress = isStill() ? STILL_PROGRESS : (time - start) / ms;
      // A creature that a missile will kill stands until the missile arrives.
      if (progress < 0 && animation.type !== "death") continue;
      if (animation.type === "lunge" || animation.type === "health") drawOutcome(ctx, animation, progress);
      else {
        ctx.save();
        drawOne(ctx, animation, Math.max(0, progress));
        ctx.restore();
      }
    }
  }
}

/**
 * Draws a miss, or a change of health. A fight has many of these, so it does without `save` and `restore`.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Extract<MapAnimation, {type: "lunge" | "health"}>} animation
 * @param {number} progress
 */
function drawOutcome(ctx, animation, progress) {
  const [x, y] = (animation.type === "lunge" ? animation.of.towards : animation.of.at).map((value) => (value + 0.5) * CELL);
  if (animation.type === "lunge") {
    if (animation.of.has_missed) drawWords(ctx, "miss", "#b8aea8", x, y - 6 - 4 * progress, 5);
    return;
  }
  const [{ side, change }, height] = [animation.of, y - 7 - 9 * Math.sqrt(progress)];
  ctx.globalAlpha = Math.min(1, 3 * (1 - progress));
  if (change.lost) drawWords(ctx, String(change.lost), side === "party" ? state.palette.map.harm : "#fff0a0", x, height, change.is_heavy ? 10 : 7);
  if (change.regained) drawWords(ctx, `+${change.regained}`, state.palette.map.good, x, height + (change.lost ? 7 : 0), 7);
  ctx.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {MapAnimation} animation
 * @param {number} progress
 */
function drawOne(ctx, animation, progress) {
  /** @type {(cell: Pos) => void} */
  const moveTo = ([x, y]) => ctx.translate((x + 0.5) * CELL, (y + 0.5) * CELL);
  if (animation.type === "death") {
    moveTo(animation.of.at);
    ctx.translate(0, CELL / 2 - 1);
    ctx.rotate(Math.min(1, (2 * progress) ** 2) * (Math.PI / 2));
    ctx.globalAlpha = Math.min(1, 2 * (1 - progress));
    drawPicture(ctx, pictureOf([animation.of.kind, null]), 0, 0);
  } else if (animation.type === "blast") {
    const { color, centre, cells } = animation.of;
    ctx.fillStyle = color;
    for (const [x, y] of cells) {
      const delay = Math.min(0.5, Math.hypot(x - centre[0], y - centre[1]) / 10);
      const strength = Math.sin((Math.PI * Math.max(0, progress - delay)) / (1 - delay));
      ctx.globalAlpha = 0.7 * Math.max(0, strength);
      ctx.fillRect(x * CELL + 1, y * CELL + 1, CELL - 2, CELL - 2);
    }
  } else if (animation.type === "flight") {
    const { missile, color, from, path } = animation.of;
    const [dx, dy] = path[path.length - 1].map((value, axis) => value - from[axis]);
    moveTo([from[0] + dx * progress, from[1] + dy * progress]);
    ctx.rotate(typeof missile === "string" ? Math.atan2(dy, dx) : 6 * progress);
    ctx.fillStyle = color;
    if (missile === "shot") ctx.fillRect(-5, -0.5, 10, 1.5);
    else if (missile === "bolt") [5, 3, 2].forEach((side, nth) => ctx.fillRect(-5 * nth - side / 2, -side / 2, side, side));
    else drawPicture(ctx, pictureOf([missile.thrown, null]), 0, CELL / 2);
  }
}
