/** The grid of cells: on a canvas for the eye, and as plain text for a screen reader. */

import { drawShape } from "./box-drawing.js";

/** @typedef {{text: string, fore: number, back: number, modifiers: number, columns: number}} Cell */

const FONT = 'ui-monospace, "Cascadia Mono", "DejaVu Sans Mono", Menlo, Consolas, monospace';
const [BOLD, DIM, ITALIC, UNDERLINED, REVERSED] = [1, 2, 4, 8, 64];
/** Glyphs are as large as leaves room for this many cells. */
const WANTED = { columns: 104, rows: 34 };
/** In a small window, they shrink below a comfortable size only to hold this many. */
const NEEDED = { columns: 60, rows: 20 };
const COMFORTABLE_PX = 14;
const LARGEST_PX = 24;
/** A cell's sides, for each pixel of the font's size. */
const SHAPE = { width: 0.62, height: 1.22 };

export class Screen {
  #canvas;
  #pen;
  #text;
  /** In the device's own pixels, so that no cell has a blurred edge. */
  #cell = { width: 1, height: 1, font: 1 };
  /** @type {Cell[][]} */
  #rows = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} text
   */
  constructor(canvas, text) {
    this.#canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.#text = text;
  }

  /**
   * Chooses the size of a cell for the room that there is now.
   * @returns {{columns: number, rows: number}} How many fit.
   */
  fit() {
    const { width, height } = this.#room();
    /** @param {{columns: number, rows: number}} grid */
    const holding = ({ columns, rows }) => Math.min(width / columns / SHAPE.width, height / rows / SHAPE.height);
    const [comfortable, largest] = [COMFORTABLE_PX * devicePixelRatio, LARGEST_PX * devicePixelRatio];
    const font = Math.max(4, Math.floor(Math.min(Math.max(holding(WANTED), comfortable), holding(NEEDED), largest)));
    this.#cell = { width: Math.floor(font * SHAPE.width), height: Math.floor(font * SHAPE.height), font };
    this.#repaint();
    return { columns: Math.floor(width / this.#cell.width), rows: Math.floor(height / this.#cell.height) };
  }

  /** @param {import("./connection.js").Frame} frame */
  paint({ cleared, runs }) {
    if (cleared) {
      const [columns, rows] = cleared;
      const blank = { text: " ", fore: 0, back: 0, modifiers: 0, columns: 1 };
      this.#rows = Array.from({ length: rows }, () => Array(columns).fill(blank));
      this.#text.replaceChildren(...this.#rows.map(() => document.createElement("div")));
    }
    for (const [x, y, fore, back, modifiers, text, width] of runs) {
      (width ? [text] : [...text]).forEach((glyph, nth) => {
        this.#rows[y][x + nth] = { text: glyph, fore, back, modifiers, columns: width || 1 };
        if (!cleared) this.#draw(x + nth, y);
      });
    }
    if (cleared) this.#repaint();
    for (const y of new Set(runs.map((run) => run[1]))) {
      this.#text.children[y].textContent = this.#showing(y).map((x) => this.#rows[y][x].text).join("");
    }
  }

  /**
   * @param {{clientX: number, clientY: number}} point
   * @returns {{x: number, y: number}}
   */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    const x = Math.floor(((clientX - left) * devicePixelRatio) / this.#cell.width);
    const y = Math.floor(((clientY - top) * devicePixelRatio) / this.#cell.height);
    return { x: Math.max(0, x), y: Math.max(0, y) };
  }

  /**
   * Puts an element of the stage over a cell.
   * @param {HTMLElement} element
   * @param {[number, number]} cell
   */
  place({ style }, [x, y]) {
    style.left = `${this.#canvas.offsetLeft + (x * this.#cell.width) / devicePixelRatio}px`;
    style.top = `${this.#canvas.offsetTop + (y * this.#cell.height) / devicePixelRatio}px`;
    style.height = `${this.#cell.height / devicePixelRatio}px`;
  }

  /** @returns {{width: number, height: number}} */
  #room() {
    const stage = /** @type {HTMLElement} */ (this.#canvas.parentElement);
    return { width: stage.clientWidth * devicePixelRatio, height: stage.clientHeight * devicePixelRatio };
  }

  /**
   * @param {number} y
   * @returns {number[]} The columns of a row that no wide glyph covers.
   */
  #showing(y) {
    const columns = [];
    for (let x = 0; x < this.#rows[y].length; x += this.#rows[y][x].columns) columns.push(x);
    return columns;
  }

  #repaint() {
    const [canvas, room] = [this.#canvas, this.#room()];
    canvas.width = (this.#rows[0]?.length ?? 0) * this.#cell.width;
    canvas.height = this.#rows.length * this.#cell.height;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    canvas.style.left = `${Math.max(0, Math.floor((room.width - canvas.width) / 2)) / devicePixelRatio}px`;
    this.#pen.textAlign = "center";
    this.#rows.forEach((_, y) => this.#showing(y).forEach((x) => this.#draw(x, y)));
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #draw(column, row) {
    const [pen, { font, height }] = [this.#pen, this.#cell];
    const { text, fore, back, modifiers, columns } = this.#rows[row][column];
    const cell = { x: column * this.#cell.width, y: row * height, width: columns * this.#cell.width, height };
    const [ink, paper] = modifiers & REVERSED ? [back, fore] : [fore, back];
    pen.fillStyle = colour(paper);
    pen.fillRect(cell.x, cell.y, cell.width, height);
    pen.fillStyle = colour(ink) + (modifiers & DIM ? "99" : "");
    if (modifiers & UNDERLINED) pen.fillRect(cell.x, cell.y + height - 2, cell.width, Math.ceil(font / 16));
    if (text === " " || drawShape(pen, text, cell)) return;
    // Whatever font has the glyph, it is squeezed and cut to its own cell.
    pen.save();
    pen.beginPath();
    pen.rect(cell.x, cell.y, cell.width, height);
    pen.clip();
    pen.font = `${modifiers & ITALIC ? "italic " : ""}${modifiers & BOLD ? "bold " : ""}${font}px ${FONT}`;
    pen.fillText(text, cell.x + cell.width / 2, cell.y + Math.round(height * 0.78), cell.width + 1);
    pen.restore();
  }
}

/**
 * @param {number} rgb
 * @returns {string}
 */
function colour(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}
