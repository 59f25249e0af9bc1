/** Decides which part of the floor is on the screen, and how large. Its points are in CSS pixels. */

import { CELL } from "./sprites.js";
import { isStill, state } from "./state.js";
import * as storage from "./storage.js";

const MIN_CELL = 12;
const MAX_CELL = 128;
const SMALL_SCREEN_CELL = 38;
const LARGE_SCREEN_CELL = 48;
/** A window this tall and wide still shows most of a hero's sight with large cells. */
const LARGE_SCREEN_SIDE = 940;
/** The time in which the camera covers about two thirds of the way to where it should be. */
const EASE_MS = 45;
/** From further than this many cells, the camera jumps. */
const MAX_GLIDE = 14;
/** How many cells the camera keeps on the screen round each subject. A boss is drawn larger than its cell, and a hero needs room to step. */
const [BOSS_MARGIN, HERO_MARGIN, CURSOR_MARGIN] = [1, 1.5, 0.25];

export class Camera {
  /** The point of the floor, in cells, that is at the middle of `frame`. @type {Pos} */
  #centre = [0, 0];
  /** How far the player has dragged the map, in cells. @type {Pos} */
  #drag = [0, 0];
  #wantedCell = Number(storage.get("zoom")) || 0;
  #lastTime = 0;
  /** A cell's side. */
  cell = CELL;
  /** The canvas's pixels for each CSS pixel. */
  density = 1;
  /** The part of the screen that the hero is in the middle of. It stays put while panels come and go. */
  frame = new DOMRect();
  /** The part of the screen that no panel covers now. */
  clear = new DOMRect();

  /**
   * Moves towards the hero, but shows a boss if there is room, and always `cursor`. Returns whether it has further to go.
   * @param {Pos} hero
   * @param {{boss?: Pos, cursor?: Pos}} subjects
   * @param {number} time
   */
  follow(hero, { boss, cursor }, time) {
    // A sprite's pixels look uneven unless each is a whole number of the canvas's.
    const wanted = this.#wantedCell || (Math.min(innerWidth, innerHeight) >= LARGE_SCREEN_SIDE ? LARGE_SCREEN_CELL : SMALL_SCREEN_CELL);
    this.cell = (Math.max(1, Math.round((wanted * this.density) / CELL)) * CELL) / this.density;
    const [middle, { left, top, right, bottom }] = [this.#middle(), this.clear];
    const goal = hero.map((value, axis) => {
      const [before, after] = (axis ? [top, bottom] : [left, right]).map((edge) => (edge - middle[axis]) / this.cell);
      /** The centre nearest to `centre` that has `cell` in the clear. @type {(centre: number, cell: Pos, margin: number) => number} */
      const showing = (centre, cell, margin) => Math.max(cell[axis] + 1 + margin - after, Math.min(centre, cell[axis] - margin - before));
      const centre = (boss ? showing(showing(value + 0.5, boss, BOSS_MARGIN), hero, HERO_MARGIN) : value + 0.5) + this.#drag[axis];
      return cursor ? showing(centre, cursor, CURSOR_MARGIN) : centre;
    });
    const distance = Math.hypot(goal[0] - this.#centre[0], goal[1] - this.#centre[1]);
    const isThere = isStill() || distance > MAX_GLIDE || distance < 0.01;
    const share = isThere ? 1 : 1 - Math.exp(-Math.min(time - this.#lastTime, 34) / EASE_MS);
    this.#centre = /** @type {Pos} */ (this.#centre.map((value, axis) => value + (goal[axis] - value) * share));
    this.#lastTime = time;
    return !isThere;
  }

  /**
   * Fits everything between two corners in the clear part of the screen. This view cannot be zoomed or dragged.
   * @param {Pos[]} corners
   */
  fit([first, last]) {
    const [{ x, y, width, height }, middle] = [this.clear, this.#middle()];
    this.cell = Math.max(1, Math.min(SMALL_SCREEN_CELL, width / (last[0] - first[0] + 2), height / (last[1] - first[1] + 2)));
    const wanted = [x + width / 2, y + height / 2];
    this.#centre = /** @type {Pos} */ ([0, 1].map((axis) => (first[axis] + last[axis] + 1) / 2 + (middle[axis] - wanted[axis]) / this.cell));
    return false;
  }

  /** @param {number} factor */
  zoom(factor) {
    if (state.marks?.overview) return;
    this.#wantedCell = Math.min(MAX_CELL, Math.max(MIN_CELL, (this.#wantedCell || this.cell) * factor));
    storage.set("zoom", String(this.#wantedCell));
  }

  /** @param {Pos} pixels */
  drag(pixels) {
    if (state.marks?.overview) return;
    pixels.forEach((distance, axis) => {
      this.#drag[axis] -= distance / this.cell;
      this.#centre[axis] -= distance / this.cell;
    });
  }

  endDrag() {
    this.#drag = [0, 0];
  }

  /**
   * @param {Pos} cell
   * @returns {Pos} The middle of the cell.
   */
  toScreen(cell) {
    return /** @type {Pos} */ (this.#middle().map((middle, axis) => middle + (cell[axis] + 0.5 - this.#centre[axis]) * this.cell));
  }

  /**
   * @param {Pos} point
   * @returns {Pos}
   */
  toCell(point) {
    return /** @type {Pos} */ (this.#middle().map((middle, axis) => Math.floor(this.#centre[axis] + (point[axis] - middle) / this.cell)));
  }

  /**
   * Makes the canvas's unit a sprite's pixel, and its origin the floor's.
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} shake
   */
  applyTo(ctx, shake) {
    const scale = (this.cell * this.density) / CELL;
    const [x, y] = this.toScreen([-0.5, -0.5]).map((value) => Math.round(value * this.density));
    ctx.setTransform(scale, 0, 0, scale, x + Math.round(shake * scale), y);
  }

  #middle() {
    return [this.frame.x + this.frame.width / 2, this.frame.y + this.frame.height / 2];
  }
}
