/** Joins the page's parts. The game's client runs on the server: this only shows its cells and sends it keys. */

import { listenToKeys, listenToPointer } from "./input.js";
import { Line } from "./connection.js";
import * as memory from "./storage.js";
import { Screen } from "./screen.js";
import { Sound } from "./sound.js";

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
const keys = /** @type {HTMLTextAreaElement} */ (part("keys"));

const { root } = memory;
takeInMovedIdentity();
/** A personal link is opened once, and does not stay in the address bar. */
let linkToOpen = takePersonalLink();
let personalLink = "";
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
  const link = linkToOpen ?? location.origin + location.pathname;
  const [secret, keepsake] = [memory.secret(), memory.keepsake()];
  return { link, secret, keepsake, seat: seat()?.link === link ? seat() : null, unattended, ...screen.fit() };
}

/** The plain page sends a visitor here with their identity in the fragment. */
function takeInMovedIdentity() {
  const [, text] = location.hash.split("#moved=");
  if (text === undefined) return;
  history.replaceState(null, "", location.pathname);
  try {
    const moved = JSON.parse(decodeURIComponent(text));
    memory.takeIn(moved);
    history.replaceState(null, "", location.pathname + moved.hash);
  } catch {
    // It was cut short. The plain page still has the identity, and sends it again.
  }
}

/** @returns {string | null} The link without the server's key, which a browser cannot check. */
function takePersonalLink() {
  if (location.pathname !== `${root}/secret`) return null;
  const link = location.hash && location.origin + location.pathname + location.hash.split(".")[0];
  history.replaceState(null, "", `${root}/`);
  return link || null;
}

/** @returns {import("./connection.js").Seat | null} */
function seat() {
  return JSON.parse(memory.get("seat") ?? "null");
}

/** @param {import("./connection.js").Frame} frame */
function paint(frame) {
  screen.paint(frame);
  if (!part("notice").hidden) {
    part("notice").hidden = true;
    keys.focus();
  }
  part("cursor").hidden = !frame.cursor;
  if (frame.cursor) for (const element of [part("cursor"), keys]) screen.place(element, frame.cursor);
  for (const [name, value] of Object.entries(frame.keepsake ?? {})) memory.set(name, value);
  if (frame.whereabouts) follow(frame.whereabouts);
  for (const cue of frame.sounds ?? []) sound.play(cue);
  if (frame.sounds?.includes("bell") && document.hidden) document.title = "Your move · Torchbound";
}

/**
 * Keeps the address on the game that is shown, so that a reload comes back to it.
 * @param {import("./connection.js").Whereabouts} whereabouts
 */
function follow(whereabouts) {
  sound.theme(whereabouts.at_the_title);
  part("copy").hidden = !whereabouts.seat;
  personalLink = whereabouts.personal_link ?? "";
  part("personal").hidden = !personalLink;
  part("personal").classList.toggle("due", memory.get("copied") === null);
  if (whereabouts.seat) {
    const { pathname, hash } = new URL(whereabouts.seat.link);
    history.replaceState(null, "", pathname + hash);
    linkToOpen = null;
    memory.set("seat", JSON.stringify({ ...whereabouts.seat, link: location.origin + location.pathname }));
  } else if (whereabouts.at_the_title) {
    if (seat()?.link === location.origin + location.pathname) history.replaceState(null, "", `${root}/`);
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

/**
 * The clipboard's own interface is only for pages under TLS.
 * @param {string} button
 * @param {string} text
 * @param {string} done What the button says for a moment.
 */
function copy(button, text, done) {
  const label = (part(button).dataset.label ??= part(button).textContent ?? "");
  keys.value = text;
  keys.select();
  part(button).textContent = document.execCommand("copy") ? done : "It could not be copied: see the menu";
  keys.value = "";
  setTimeout(() => (part(button).textContent = label), 4000);
}

function copyPersonalLink() {
  copy("personal", personalLink, "Your personal link is copied. Save it, and never share it");
  memory.set("copied", "true");
  part("personal").classList.remove("due");
}

/** A phone raises or lowers its keyboard only when the focus comes anew. */
function toggleKeyboard() {
  keys.inputMode = keys.inputMode === "none" ? "text" : "none";
  keys.blur();
}

listenToKeys(keys, send, () => mute(!sound.muted));
listenToPointer(canvas, screen, send);
part("again").addEventListener("click", () => line.dial(false));
part("copy").addEventListener("click", () => copy("copy", seat()?.invitation ?? location.href, "Copied"));
part("personal").addEventListener("click", copyPersonalLink);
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
