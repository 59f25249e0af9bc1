/** Joins the page's parts. The game's client runs on the server: this only shows its cells and sends it keys. */

import { listenToKeys, listenToPointer } from "./input.js";
import { Line } from "./line.js";
import { Memory } from "./memory.js";
import { Screen } from "./screen.js";
import { Sound } from "./sound.js";

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
const keys = /** @type {HTMLTextAreaElement} */ (part("keys"));

/** The server's own place on this site, which a proxy may have put under a prefix. */
const root = location.pathname.replace(/\/join\/.*|\/$/, "");
const memory = new Memory(root);
const screen = new Screen(canvas, part("text"));
const sound = new Sound(memory.get("muted") === "true");
const line = new Line(`${location.origin.replace("http", "ws")}${root}/screen`, { opening, paint, down });
/** @type {(message: object) => void} */
const send = (message) => line.send(message);

/**
 * @param {boolean} unattended
 * @returns {object}
 */
function opening(unattended) {
  const link = location.origin + location.pathname;
  const [secret, keepsake] = [memory.secret(), memory.get("keepsake")];
  return { link, secret, keepsake, seat: seat()?.link === link ? seat() : null, unattended, ...screen.fit() };
}

/** @returns {import("./line.js").Seat | null} */
function seat() {
  return JSON.parse(memory.get("seat") ?? "null");
}

/** @param {import("./line.js").Frame} frame */
function paint(frame) {
  screen.paint(frame);
  if (!part("notice").hidden) {
    part("notice").hidden = true;
    keys.focus();
  }
  part("cursor").hidden = !frame.cursor;
  if (frame.cursor) for (const element of [part("cursor"), keys]) screen.place(element, frame.cursor);
  if (frame.keepsake) memory.set("keepsake", frame.keepsake);
  if (frame.whereabouts) follow(frame.whereabouts);
  for (const cue of frame.sounds ?? []) sound.play(cue);
  if (frame.sounds?.includes("bell") && document.hidden) document.title = "Your move · Torchbound";
}

/**
 * Keeps the address on the game that is shown, so that a reload comes back to it.
 * @param {import("./line.js").Whereabouts} whereabouts
 */
function follow(whereabouts) {
  sound.theme(whereabouts.at_the_title);
  part("copy").hidden = !whereabouts.seat;
  if (whereabouts.seat) {
    history.replaceState(null, "", whereabouts.seat.link);
    memory.set("seat", JSON.stringify({ ...whereabouts.seat, link: location.origin + location.pathname }));
  } else if (whereabouts.at_the_title) {
    if (seat()?.link === location.href) history.replaceState(null, "", `${root}/`);
    memory.set("seat", "null");
  }
}

/**
 * @param {string} words
 * @param {boolean} retries
 */
function down(words, retries) {
  part("words").textContent = words;
  part("again").hidden = retries;
  part("notice").hidden = false;
  sound.theme(false);
  if (!retries) part("again").focus();
}

/** @param {boolean} muted */
function mute(muted) {
  sound.muted = muted;
  memory.set("muted", String(muted));
  part("sound").textContent = `Sound is ${muted ? "off" : "on"} (F8)`;
}

/** The clipboard's own interface is only for pages under TLS. */
function copyInvitation() {
  keys.value = seat()?.invitation ?? location.href;
  keys.select();
  part("copy").textContent = document.execCommand("copy") ? "Copied" : "Copy this page's address";
  keys.value = "";
  setTimeout(() => (part("copy").textContent = "Copy the invite link"), 2000);
}

/** A phone raises or lowers its keyboard only when the focus comes anew. */
function toggleKeyboard() {
  keys.inputMode = keys.inputMode === "none" ? "text" : "none";
  keys.blur();
}

listenToKeys(keys, send, () => mute(!sound.muted));
listenToPointer(canvas, screen, send);
part("again").addEventListener("click", () => line.dial(false));
part("copy").addEventListener("click", copyInvitation);
part("keyboard").addEventListener("click", toggleKeyboard);
part("escape").addEventListener("click", () => send({ type: "key", name: "Esc" }));
part("sound").addEventListener("click", () => mute(!sound.muted));
document.addEventListener("click", () => keys.focus());
document.addEventListener("visibilitychange", () => (document.title = "Torchbound"));
for (const event of ["keydown", "click"]) document.addEventListener(event, () => sound.wake());
new ResizeObserver(() => send({ type: "resize", ...screen.fit() })).observe(part("stage"));

mute(sound.muted);
keys.focus();
line.dial(false);
