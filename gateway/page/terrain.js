/** Keeps the floor's tiles, and draws them in chunks that are painted again only when they change. */

import { context2d } from "./dom.js";
import { CELL, FONT, colorsOf, drawPicture, drawShadow, pictureOf, spriteOf } from "./sprites.js";
import { looks, state } from "./state.js";

const CHUNK_CELLS = 8;
/** Glyphs need more pixels than sprites do, to stay sharp. */
export const GLYPH_SCALE = 3;
const FRAME_MS = 450;
/** The cell at each side, and the strip of a cell's edge that faces it, `depth` pixels deep. */
const SIDES = /** @type {[Pos, (depth: number) => [number, number, number, number]][]} */ ([
  [[0, -1], (depth) => [0, 0, CELL, depth]],
  [[0, 1], (depth) => [0, CELL - depth, CELL, depth]],
  [[-1, 0], (depth) => [0, 0, depth, CELL]],
  [[1, 0], (depth) => [CELL - depth, 0, depth, CELL]],
]);

export class Terrain {
  /** @type {Pos} */
  size = [0, 0];
  /** @type {(string | null)[]} */
  #kinds = [];
  /** Each chunk's pictures, one for each frame of its animated tiles. @type {Map<number, HTMLCanvasElement[]>} */
  #chunks = new Map();
  /** What lies under a tile that has no ground beside it. */
  #commonGround = "";

  /** @param {TileChanges} changes */
  apply({ size, strips }) {
    if (String(size) !== String(this.size)) this.reset(size);
    for (const [[x, y], length, kind] of strips) {
      this.#kinds.fill(kind, y * size[0] + x, y * size[0] + x + length);
      // A wall's look depends on its neighbours, and a tall tile reaches into the cells round it.
      for (let row = chunkOf(y - 2); row <= chunkOf(y + 2); row++) {
        for (let column = chunkOf(x - 2); column <= chunkOf(x + length + 1); column++) this.#chunks.delete(chunkKey(column, row));
      }
    }
    const ground = this.#commonestGround(this.#kinds);
    if (ground !== this.#commonGround) this.repaint();
    this.#commonGround = ground;
  }

  /** @param {Pos} size */
  reset(size) {
    [this.size, this.#kinds] = [size, Array(size[0] * size[1]).fill(null)];
    this.repaint();
  }

  repaint() {
    this.#chunks.clear();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  kindAt(x, y) {
    return (x >= 0 && x < this.size[0] && this.#kinds[y * this.size[0] + x]) || null;
  }

  /** The first and the last corner of the known cells. */
  knownCorners() {
    const [first, last] = /** @type {Pos[]} */ ([[...this.size], [0, 0]]);
    this.#kinds.forEach((kind, index) => {
      if (!kind) return;
      [index % this.size[0], Math.floor(index / this.size[0])].forEach((value, axis) => {
        [first[axis], last[axis]] = [Math.min(first[axis], value), Math.max(last[axis], value)];
      });
    });
    return [first, last];
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Pos[]} corners The first and the last cell on the screen.
   * @param {number} time
   */
  draw(ctx, [first, last], time) {
    const side = CHUNK_CELLS * CELL;
    ctx.imageSmoothingEnabled = state.mode.has_glyphs;
    for (let row = chunkOf(Math.max(0, first[1])); row <= chunkOf(Math.min(last[1], this.size[1] - 1)); row++) {
      for (let column = chunkOf(Math.max(0, first[0])); column <= chunkOf(Math.min(last[0], this.size[0] - 1)); column++) {
        const frames = this.#chunks.get(chunkKey(column, row)) ?? this.#emptyFrames(column, row);
        const frame = Math.floor(time / FRAME_MS) % frames.length;
        if (frames.length) ctx.drawImage((frames[frame] ??= this.#paint(column, row, frame)), column * side, row * side, side, side);
      }
    }
  }

  /**
   * A chunk with nothing known in it has no frames.
   * @param {number} column
   * @param {number} row
   */
  #emptyFrames(column, row) {
    const counts = this.#cellsOf(column, row).map(([, , kind]) => (spriteOf(kind)?.animated && spriteOf(kind)?.pixels.pictures.length) || 1);
    const frames = /** @type {HTMLCanvasElement[]} */ (Array(Math.max(0, ...counts)));
    this.#chunks.set(chunkKey(column, row), frames);
    return frames;
  }

  /**
   * The known cells of a chunk, and those just outside it.
   * @param {number} column
   * @param {number} row
   */
  #cellsOf(column, row) {
    /** @type {[number, number, string][]} */
    const cells = [];
    for (let y = row * CHUNK_CELLS - 1; y <= (row + 1) * CHUNK_CELLS + 1; y++) {
      for (let x = column * CHUNK_CELLS - 1; x <= (column + 1) * CHUNK_CELLS; x++) {
        const kind = this.kindAt(x, y);
        if (kind) cells.push([x, y, kind]);
      }
    }
    return cells;
  }

  /**
   * @param {number} column
   * @param {number} row
   * @param {number} frame
   */
  #paint(column, row, frame) {
    const [side, scale] = [CHUNK_CELLS * CELL, state.mode.has_glyphs ? GLYPH_SCALE : 1];
    const [ctx, cells] = [context2d(side * scale, side * scale), this.#cellsOf(column, row)];
    for (const isUpright of [false, true]) {
      for (const [x, y, kind] of cells) {
        ctx.setTransform(scale, 0, 0, scale, (x * CELL - column * side) * scale, (y * CELL - row * side) * scale);
        const form = this.#formAt(x, y);
        if (!isUpright) this.#paintFlat(ctx, x, y, kind, frame);
        else if (form === "figure") {
          drawShadow(ctx, CELL, CELL / 2, CELL);
          paintTile(ctx, x, y, kind, frame);
        }
      }
    }
    return ctx.canvas;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} x
   * @param {number} y
   * @param {string} kind
   * @param {number} frame
   */
  #paintFlat(ctx, x, y, kind, frame) {
    const [form, sprite] = [this.#formAt(x, y), spriteOf(kind)];
    if (!sprite) return paintGlyphTile(ctx, kind);
    const colors = () => colorsOf(sprite, looks.get(kind)?.color ?? "#808080").map((color) => `rgb(${color})`);
    if (form === "wall") return this.#isWallTop(x, y) ? this.#paintWallTop(ctx, x, y, colors()) : paintTile(ctx, x, y, kind, frame);
    const isOpaque = form === "ground" || form === "pool";
    const ground = isOpaque ? kind : this.#commonestGround(SIDES.map(([[dx, dy]]) => this.kindAt(x + dx, y + dy))) || this.#commonGround;
    if (ground) paintTile(ctx, x, y, ground, frame);
    if (form === "pool") {
      ctx.fillStyle = "#00000070";
      for (const [[dx, dy], strip] of SIDES) {
        if ((this.kindAt(x + dx, y + dy) ?? kind) !== kind) ctx.fillRect(...strip(dy < 0 ? 3 : 1));
      }
    }
    if (this.#formAt(x, y - 1) === "wall") {
      ctx.fillStyle = "#00000048";
      for (const depth of [2, 4]) ctx.fillRect(0, 0, CELL, depth);
    }
    if (form === "line" && this.#runsUpright(x, y)) ctx.transform(0, 1, -1, 0, CELL, 0);
    if (!isOpaque && form !== "figure") paintTile(ctx, x, y, kind, frame);
  }

  /**
   * A wall shows its face only to open ground south of it.
   * @param {number} x
   * @param {number} y
   */
  #isWallTop(x, y) {
    return ["wall", "unknown"].includes(this.#formAt(x, y)) && ["wall", "unknown"].includes(this.#formAt(x, y + 1));
  }

  /**
   * Draws a rim wherever the top meets something else, so that walls join up.
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} x
   * @param {number} y
   * @param {string[]} colors
   */
  #paintWallTop(ctx, x, y, [dark, middle = dark, light = dark]) {
    ctx.fillStyle = dark;
    ctx.fillRect(0, 0, CELL, CELL);
    const isOpen = (/** @type {number} */ dx, /** @type {number} */ dy) => this.kindAt(x + dx, y + dy) && !this.#isWallTop(x + dx, y + dy);
    for (const [color, depth] of /** @type {[string, number][]} */ ([[middle, 4], [light, 2]])) {
      ctx.fillStyle = color;
      for (const [[dx, dy], strip] of SIDES) if (dy <= 0 && isOpen(dx, dy)) ctx.fillRect(...strip(depth));
      for (const dx of [-1, 1]) if (isOpen(dx, -1)) ctx.fillRect(dx < 0 ? 0 : CELL - depth, 0, depth, depth);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #runsUpright(x, y) {
    const joined = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      Number(this.#formAt(x + dx, y + dy) === "line") + Number(this.#formAt(x - dx, y - dy) === "line");
    return joined(0, 1) > joined(1, 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #formAt(x, y) {
    const kind = this.kindAt(x, y);
    const sprite = kind && spriteOf(kind);
    return sprite ? (sprite.form ?? "figure") : kind ? "glyph" : "unknown";
  }

  /** @param {(string | null)[]} kinds */
  #commonestGround(kinds) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const kind of kinds) if (kind) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return [...counts].filter(([kind]) => spriteOf(kind)?.form === "ground").sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} x
 * @param {number} y
 * @param {string} kind
 * @param {number} frame
 */
function paintTile(ctx, x, y, kind, frame) {
  const hash = Math.imul(Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b), 0x2c1b3c6d) >>> 24;
  const variant = hash < 150 ? 0 : hash;
  drawPicture(ctx, pictureOf([kind, null], { nth: spriteOf(kind)?.animated ? frame : variant }), CELL / 2, CELL);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} kind
 */
export function paintGlyphTile(ctx, kind) {
  const look = looks.get(kind);
  ctx.fillStyle = look?.background ?? "#000000";
  ctx.fillRect(0, 0, CELL, CELL);
  Object.assign(ctx, { fillStyle: look?.color, font: `13px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  ctx.fillText(look?.glyph ?? "?", CELL / 2, CELL / 2 + 0.5);
}

/** @param {number} cell */
const chunkOf = (cell) => Math.floor(cell / CHUNK_CELLS);

/** @type {(column: number, row: number) => number} */
const chunkKey = (column, row) => row * 1024 + column;
