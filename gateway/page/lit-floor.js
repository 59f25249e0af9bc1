/**
 * Keeps a picture of the visible floor with its light. Blending is slow, so it is done on a sprite's pixels instead of
 * the screen's, and only when the floor, the light or the flicker changes.
 */

import { context2d } from "./dom.js";
import { CELL } from "./sprites.js";
import { state } from "./state.js";
import { GLYPH_SCALE } from "./terrain.js";

export const FLICKER_MS = 110;

export class LitFloor {
  #ctx = context2d(1, 1);
  /** What the picture was last painted for. */
  #key = "";
  #terrain;
  #lighting;

  /**
   * @param {import("./terrain.js").Terrain} terrain
   * @param {import("./lighting.js").Lighting} lighting
   */
  constructor(terrain, lighting) {
    this.#terrain = terrain;
    this.#lighting = lighting;
  }

  invalidate() {
    this.#key = "";
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Pos[]} corners The first and the last cell on the screen.
   * @param {number} zoom The screen's pixels for each of a sprite's.
   * @param {number} time
   */
  draw(ctx, corners, zoom, time) {
    const [first, last] = corners.map((corner) => corner.map((value, axis) => Math.max(0, Math.min(value, this.#terrain.size[axis] - 1))));
    const [left, top, width, height] = [first[0], first[1], last[0] - first[0] + 1, last[1] - first[1] + 1].map((cells) => cells * CELL);
    const scale = state.mode.has_glyphs ? Math.min(GLYPH_SCALE, Math.ceil(zoom)) : 1;
    const [picture, key] = [this.#ctx, `${first} ${last} ${scale} ${Math.floor(time / FLICKER_MS)}`];
    if (key !== this.#key) {
      this.#key = key;
      if (picture.canvas.width !== width * scale || picture.canvas.height !== height * scale) context2d(width * scale, height * scale, picture.canvas);
      picture.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
      picture.fillRect(left, top, width, height);
      this.#terrain.draw(picture, corners, time);
      this.#lighting.draw(picture, time);
    }
    ctx.imageSmoothingEnabled = state.mode.has_glyphs;
    ctx.drawImage(picture.canvas, left, top, width, height);
  }
}
