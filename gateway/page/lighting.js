/** Lights the floor. Each cell is one pixel of two small pictures, which are stretched over the map. */

import { context2d } from "./dom.js";
import { CELL } from "./sprites.js";

/** Each of these is a share of red, green and blue. */
const REMEMBERED = [0.34, 0.38, 0.58];
const AMBIENT = [0.66, 0.64, 0.72];
const TORCH = [0.5, 0.4, 0.2];
/** The light that is added to the floor, so that even black ground looks lit. */
const TORCH_HAZE = [0.15, 0.085, 0.02];
const GLOW_HAZE = 0.16;

export class Lighting {
  #shade = context2d(1, 1);
  #haze = context2d(1, 1);
  #width = 0;
  /** @type {Set<number>} */
  #inSight = new Set();

  /**
   * @param {import("./terrain.js").Terrain} terrain
   * @param {[Pos, string][]} strips
   */
  update(terrain, strips) {
    const [width, height] = terrain.size;
    if (!width || !height) return;
    if (this.#shade.canvas.width !== width || this.#shade.canvas.height !== height) {
      [this.#shade, this.#haze] = [context2d(width, height), context2d(width, height)];
    }
    const [shade, haze] = [new ImageData(width, height), new ImageData(width, height)];
    // Unknown cells are black, so that what is known fades into them.
    const [remembered, unknown] = new Uint32Array(Uint8Array.of(...REMEMBERED.map((share) => 255 * share), 255, 0, 0, 0, 255).buffer);
    const pixels = new Uint32Array(shade.data.buffer);
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) pixels[y * width + x] = terrain.kindAt(x, y) ? remembered : unknown;
    [this.#width, this.#inSight] = [width, new Set()];
    for (const [[x, y], digits] of strips) {
      for (let nth = 0; nth < digits.length / 4; nth++) {
        const [index, bits] = [y * width + x + nth, parseInt(digits.slice(4 * nth, 4 * nth + 4), 16)];
        const torch = (bits >> 12) / 15;
        for (let channel = 0; channel < 3; channel++) {
          const glow = ((bits >> (8 - 4 * channel)) & 15) / 15;
          shade.data[4 * index + channel] = 255 * (AMBIENT[channel] + TORCH[channel] * torch + glow / 2);
          haze.data[4 * index + channel] = 255 * (TORCH_HAZE[channel] * torch + GLOW_HAZE * glow);
        }
        haze.data[4 * index + 3] = 255;
        this.#inSight.add(index);
      }
    }
    this.#shade.putImageData(shade, 0, 0);
    this.#haze.putImageData(haze, 0, 0);
  }

  /** @param {Pos} cell */
  isInSight([x, y]) {
    return this.#inSight.has(y * this.#width + x);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} time
   */
  draw(ctx, time) {
    const [width, height] = [this.#shade.canvas.width * CELL, this.#shade.canvas.height * CELL];
    ctx.save();
    Object.assign(ctx, { imageSmoothingEnabled: true, globalCompositeOperation: "multiply" });
    ctx.drawImage(this.#shade.canvas, 0, 0, width, height);
    const flicker = 0.1 * Math.sin(time / 130) + 0.08 * Math.sin(time / 310) + 0.06 * Math.sin(time / 53);
    Object.assign(ctx, { globalCompositeOperation: "lighter", globalAlpha: 0.76 + flicker });
    ctx.drawImage(this.#haze.canvas, 0, 0, width, height);
    ctx.restore();
  }
}
