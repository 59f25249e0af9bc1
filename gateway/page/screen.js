/** Paints the grid of cells on a canvas, and mirrors it as plain text for screen readers. */

import { drawShape } from "./box-drawing.js";

/** @typedef {{text: string, fg: number, bg: number, modifiers: number, columns: number}} Cell */

const FONT = 'ui-monospace, "Cascadia Mono", "DejaVu Sans Mono", Menlo, Consolas, monospace';
const [BOLD, DIM, ITALIC, UNDERLINED, REVERSED] = [1, 2, 4, 8, 64];
/** The page picks the largest font at which this many columns and rows fit in the window. */
const IDEAL_GRID = { columns: 104, rows: 34 };
/** The font goes below `COMFORTABLE_PX` only if this many columns and rows would not fit otherwise. */
const MIN_GRID = { columns: 60, rows: 20 };
const COMFORTABLE_PX = 14;
const MAX_PX = 24;
/** A cell's size, as multiples of the font size. */
const CELL_EMS = { width: 0.62, height: 1.22 };

export class Screen {
  #canvas;
  #ctx;
  #text;
  /** The cell size and font size, in whole device pixels so that cell edges are not blurred. */
  #cell = { width: 1, height: 1, font: 1 };
  /** @type {Cell[][]} */
  #rows = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} text
   */
  constructor(canvas, text) {
    this.#canvas = canvas;
    this.#ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.#text = text;
  }

  /** Chooses the cell size, and returns how many cells fit. */
  fit() {
    const { width, height } = this.#space();
    /** @param {{columns: number, rows: number}} grid */
    const fontToFit = ({ columns, rows }) => Math.min(width / columns / CELL_EMS.width, height / rows / CELL_EMS.height);
    const [comfortable, largest] = [COMFORTABLE_PX * devicePixelRatio, MAX_PX * devicePixelRatio];
    const font = Math.max(4, Math.floor(Math.min(Math.max(fontToFit(IDEAL_GRID), comfortable), fontToFit(MIN_GRID), largest)));
    this.#cell = { width: Math.floor(font * CELL_EMS.width), height: Math.floor(font * CELL_EMS.height), font };
    this.#repaint();
    return { columns: Math.floor(width / this.#cell.width), rows: Math.floor(height / this.#cell.height) };
  }

  /** @param {import("./connection.js").Frame} frame */
  paint({ cleared, runs: spans }) {
    if (cleared) {
      const [columns, rows] = cleared;
      const blank = { text: " ", fg: 0, bg: 0, modifiers: 0, columns: 1 };
      this.#rows = Array.from({ length: rows }, () => Array(columns).fill(blank));
      this.#text.replaceChildren(...this.#rows.map(() => document.createElement("div")));
    }
    for (const [x, y, fg, bg, modifiers, text, width] of spans) {
      (width ? [text] : [...text]).forEach((glyph, i) => {
        this.#rows[y][x + i] = { text: glyph, fg, bg, modifiers, columns: width || 1 };
        if (!cleared) this.#draw(x + i, y);
      });
    }
    if (cleared) this.#repaint();
    for (const y of new Set(spans.map((span) => span[1]))) {
      this.#text.children[y].textContent = this.#glyphColumns(y).map((x) => this.#rows[y][x].text).join("");
    }
  }

  /** @param {{clientX: number, clientY: number}} point */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    const x = Math.floor(((clientX - left) * devicePixelRatio) / this.#cell.width);
    const y = Math.floor(((clientY - top) * devicePixelRatio) / this.#cell.height);
    return { x: Math.max(0, x), y: Math.max(0, y) };
  }

  /**
   * @param {HTMLElement} element
   * @param {[number, number]} cell
   */
  placeOverCell({ style }, [x, y]) {
    style.left = `${this.#canvas.offsetLeft + (x * this.#cell.width) / devicePixelRatio}px`;
    style.top = `${this.#canvas.offsetTop + (y * this.#cell.height) / devicePixelRatio}px`;
    style.height = `${this.#cell.height / devicePixelRatio}px`;
  }

  #space() {
    const parent = /** @type {HTMLElement} */ (this.#canvas.parentElement);
    return { width: parent.clientWidth * devicePixelRatio, height: parent.clientHeight * devicePixelRatio };
  }

  /**
   * @param {number} y
   * @returns {number[]} The columns of row `y` in which a glyph starts, skipping the second half of wide glyphs.
   */
  #glyphColumns(y) {
    const columns = [];
    for (let x = 0; x < this.#rows[y].length; x += this.#rows[y][x].columns) columns.push(x);
    return columns;
  }

  #repaint() {
    const [canvas, space] = [this.#canvas, this.#space()];
    canvas.width = (this.#rows[0]?.length ?? 0) * this.#cell.width;
    canvas.height = this.#rows.length * this.#cell.height;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    canvas.style.left = `${Math.max(0, Math.floor((space.width - canvas.width) / 2)) / devicePixelRatio}px`;
    this.#ctx.textAlign = "center";
    this.#rows.forEach((_, y) => this.#glyphColumns(y).forEach((x) => this.#draw(x, y)));
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #draw(column, row) {
    const [ctx, { font, height }] = [this.#ctx, this.#cell];
    const { text, fg, bg, modifiers, columns } = this.#rows[row][column];
    const cell = { x: column * this.#cell.width, y: row * height, width: columns * this.#cell.width, height };
    const [textColor, cellColor] = modifiers & REVERSED ? [bg, fg] : [fg, bg];
    ctx.fillStyle = cssColor(cellColor);
    ctx.fillRect(cell.x, cell.y, cell.width, height);
    ctx.fillStyle = cssColor(textColor) + (modifiers & DIM ? "99" : "");
    if (modifiers & UNDERLINED) ctx.fillRect(cell.x, cell.y + height - 2, cell.width, Math.ceil(font / 16));
    if (text === " " || drawShape(ctx, text, cell)) return;
    // A fallback font's glyph may be too large, so every glyph is squeezed and clipped to its cell.
    ctx.save();
    ctx.beginPath();
    ctx.rect(cell.x, cell.y, cell.width, height);
    ctx.clip();
    ctx.font = `${modifiers & ITALIC ? "italic " : ""}${modifiers & BOLD ? "bold " : ""}${font}px ${FONT}`;
    ctx.fillText(text, cell.x + cell.width / 2, cell.y + Math.round(height * 0.78), cell.width + 1);
    ctx.restore();
  }
}

/** @param {number} rgb */
function cssColor(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}
