/** The map's canvas. It draws a frame when the scene changes or something moves, and slowly while torches flicker. */

import { Animations } from "./animations.js";
import { Camera } from "./camera.js";
import { byId, context2d } from "./dom.js";
import { drawMarkers, placeLandmarks, placeMarkers } from "./edge-markers.js";
import { Figures } from "./figures.js";
import { Lighting } from "./lighting.js";
import { FLICKER_MS, LitFloor } from "./lit-floor.js";
import { drawOverFigures, drawUnderFigures } from "./marks.js";
import { CELL } from "./sprites.js";
import { isSameCell, isStill, state } from "./state.js";
import { Terrain } from "./terrain.js";

/** More canvas pixels per CSS pixel would only drain a phone's battery. */
const MAX_DENSITY = 2;

export class MapView {
  camera = new Camera();
  terrain = new Terrain();
  /** @type {import("./edge-markers.js").Marker[]} */
  markers = [];
  /** Where the player's hero is drawn. @type {Pos} */
  myCell = [0, 0];
  canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
  #ctx = context2d(1, 1, this.canvas);
  #lighting = new Lighting();
  #floor = new LitFloor(this.terrain, this.#lighting);
  #figures = new Figures();
  #animations = new Animations();
  #isFrameRequested = false;
  #idleTimer = 0;

  constructor() {
    const observer = new ResizeObserver(() => this.#measure());
    for (const id of ["map", "frame", "clear"]) observer.observe(byId(id));
  }

  /**
   * @param {Changes} changes
   * @param {Pos} myCell
   */
  update(changes, myCell) {
    const time = performance.now();
    if (changes.tiles) this.terrain.apply(changes.tiles);
    if (changes.light || changes.tiles) {
      this.#lighting.update(this.terrain, state.light ?? []);
      this.#floor.invalidate();
    }
    if (!isSameCell(myCell, this.myCell)) this.camera.endDrag();
    this.myCell = myCell;
    if (state.figures) this.#figures.update(state.figures, myCell, time);
    for (const animation of changes.animations ?? []) {
      if (animation.type === "lunge") this.#figures.face(animation.of.actor, animation.of.towards);
    }
    this.#animations.add(changes.animations ?? [], time);
    this.requestFrame();
  }

  /** Call this when the same tiles are to look different. */
  repaint() {
    this.terrain.repaint();
    this.#floor.invalidate();
  }

  requestFrame() {
    clearTimeout(this.#idleTimer);
    if (!this.#isFrameRequested) requestAnimationFrame(() => this.#draw());
    this.#isFrameRequested = true;
  }

  #measure() {
    const { camera, canvas } = this;
    camera.density = devicePixelRatio / Math.ceil(devicePixelRatio / MAX_DENSITY);
    [camera.frame, camera.clear] = [byId("frame").getBoundingClientRect(), byId("clear").getBoundingClientRect()];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * camera.density));
    if (width !== canvas.width || height !== canvas.height) context2d(width, height, canvas);
    this.requestFrame();
  }

  #draw() {
    this.#isFrameRequested = false;
    const [ctx, camera, time, { figures, marks }] = [this.#ctx, this.camera, performance.now(), state];
    if (!figures || !marks || state.cutscene) return;
    // Reduced motion freezes decorative movement.
    const clock = isStill() ? 0 : time;
    const hero = this.#figures.position(figures.me[0], time) ?? this.myCell;
    const boss = figures.all.find(({ id }) => id === Object(state.boss?.target).entity)?.at;
    const isPanning = marks.overview ? camera.fit(this.terrain.knownCorners()) : camera.follow(hero, { boss, cursor: marks.cursor?.[0] }, time);
    const isAnimating = this.#animations.isPlaying(time);

    ctx.resetTransform();
    ctx.fillStyle = "#000000";
    ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
    camera.applyTo(ctx, this.#animations.shake(time));
    const corners = [camera.toCell([0, 0]), camera.toCell([innerWidth, innerHeight])];
    if (marks.overview) this.terrain.draw(ctx, corners, clock);
    else this.#floor.draw(ctx, corners, (camera.cell * camera.density) / CELL, clock);
    drawUnderFigures(ctx, marks, clock);
    this.#figures.draw(ctx, this.#animations, (cell) => this.#lighting.isInSight(cell), time);
    this.#animations.draw(ctx, time);
    drawOverFigures(ctx, marks, clock);
    const others = figures.all.filter(({ id }) => id !== figures.me[0]);
    this.markers = marks.overview ? placeLandmarks(camera, marks.overview) : placeMarkers(camera, others, marks, this.myCell);
    drawMarkers(ctx, this.markers, camera.density);

    if (!isStill() && (isPanning || isAnimating || this.#figures.isGliding(time))) this.requestFrame();
    else if (isAnimating || !(isStill() || state.dialog)) this.#idleTimer = setTimeout(() => this.requestFrame(), FLICKER_MS);
  }
}
