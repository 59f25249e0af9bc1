/** The page's entry point. The game's client runs on the server, so the page only shows what it is sent, and sends input. */

import * as addressBar from "./address-bar.js";
import { copyText } from "./clipboard.js";
import { Connection } from "./connection.js";
import { keepUnsentText, listenToControls, settleControls } from "./controls.js";
import { showCutscene } from "./cutscene.js";
import { showDialog } from "./dialog.js";
import { byId, patch } from "./dom.js";
import { listenToKeys } from "./keyboard.js";
import { listenToPointer } from "./map-pointer.js";
import { updateMapText } from "./map-text.js";
import { MapView } from "./map.js";
import { showLog, showPanels } from "./panels.js";
import { predictedCell } from "./prediction.js";
import { Sound } from "./sound.js";
import { loadSprites, sheetNumber } from "./sprites.js";
import { looks, state } from "./state.js";
import * as storage from "./storage.js";
import { icon } from "./widgets.js";

const BUZZ_MS = [90, 60, 90];

export const map = new MapView();
export const connection = new Connection(`${location.origin.replace("http", "ws")}${storage.root}/screen`, { hello, onFrame, onClose });
const sound = new Sound();
let isTouch = state.mode.is_touch;
let isMuted = storage.get("muted") === "true";
let [hasConnected, hasSentInput] = [false, false];
/** What the pictures and the buttons were last drawn for. */
let appearance = "";

/** @type {Send} */
function send(action) {
  connection.send(action);
  hasSentInput ||= action.touch === undefined && action.point?.gesture !== "hover";
  if (state.steps) map.update({}, predictedCell(connection.unanswered));
}

/** @param {boolean} isAutoReconnect */
function hello(isAutoReconnect) {
  const identity = { secret: storage.secret(), prefs: storage.prefs(), ...addressBar.startingPoint() };
  return { ...identity, is_auto_reconnect: isAutoReconnect, is_reconnect: hasConnected, is_touch: isTouch };
}

/**
 * @param {Frame} frame
 * @param {boolean} isFirst
 */
function onFrame({ changes, prefs = {}, status, copied, sounds = [] }, isFirst) {
  if (isFirst) {
    byId("loading").hidden = true;
    // The server may have restarted with another pack.
    if (hasConnected || sheetNumber === 0) refreshSprites();
    keepUnsentText();
    hasConnected = byId("notice").hidden = true;
    map.terrain.reset([0, 0]);
    showLog([]);
  }
  for (const [name, value] of Object.entries(prefs)) storage.set(name, value);
  show(changes);
  if ("replay" in changes) addressBar.showReplay(state.replay?.run);
  if (status) addressBar.showStatus(status);
  if (connection.unanswered.length === 0) {
    settleControls(send);
    // Before any input, Back should return to wherever the link was opened from.
    if (hasSentInput) addressBar.guardHistory();
  }
  if (copied) copyText(copied);
  for (const cue of sounds) sound.play(cue);
  if (sounds.includes("bell") && isTouch) navigator.vibrate?.(BUZZ_MS);
}

/** @param {Changes} changes */
function show(changes) {
  for (const part in state) if (part in changes) Object.assign(state, { [part]: changes[/** @type {keyof State} */ (part)] });
  for (const [kind, look] of Object.entries(changes.looks ?? {})) looks.set(kind, look);
  for (const [name, color] of Object.entries(changes.palette?.panels ?? {})) document.documentElement.style.setProperty(`--${name}`, color);
  const { mode, palette } = state;
  const isRestyled = appearance !== (appearance = `${mode.is_touch} ${mode.has_glyphs} ${palette.map.seat0} ${sheetNumber}`);
  if (isRestyled) map.repaint();
  /** @param {string} part */
  const hasChanged = (part) => isRestyled || part in changes;

  const screen = state.cutscene ? "cutscene" : state.replay ? "replay" : state.figures ? "game" : "title";
  const isLight = parseInt(palette.panels.night.slice(1, 3), 16) > 127;
  const classes = [screen, mode.is_touch && "touch", isLight && "light", state.dialog && "has-dialog", state.marks?.cursor && "has-cursor"];
  document.body.className = classes.filter(Boolean).join(" ");
  if (changes.mode) showMode();
  if (changes.log) showLog(changes.log);
  if (hasChanged("dialog")) showDialog(state.dialog);
  if (hasChanged("cutscene")) showCutscene();
  showPanels(hasChanged);
  map.update(changes, predictedCell(connection.unanswered));
  if (changes.tiles || "figures" in changes) updateMapText(map.terrain);
}

async function refreshSprites() {
  // Without its sprites, the page still plays in glyphs.
  await loadSprites().catch(() => {});
  patch(byId("torch"), [icon(["page.torch", null])]);
  if (hasConnected) show({});
}

function showMode() {
  const { mode } = state;
  const isQuiet = isMuted || !byId("notice").hidden;
  sound.set({ ...mode, tune: isQuiet || document.hidden ? "" : mode.tune, effects: isQuiet ? "off" : mode.effects });
  byId("unmute").hidden = !isMuted;
  document.title = mode.is_awaited ? "Your move · Torchbound" : "Torchbound";
}

/**
 * @param {string} message
 * @param {boolean} willRetry
 */
function onClose(message, willRetry) {
  byId("message").textContent = message;
  byId("continue").hidden = willRetry;
  byId("notice").hidden = false;
  byId("loading").hidden = true;
  showMode();
  if (!willRetry) byId("continue").focus();
}

function toggleSound() {
  isMuted = !isMuted;
  storage.set("muted", String(isMuted));
  showMode();
}

/** @param {boolean} isNowTouch */
function setTouch(isNowTouch) {
  if (isTouch !== (isTouch = isNowTouch)) send({ touch: isTouch });
}

// A change of device is reported after the press that shows it, so that nothing moves under that press.
document.addEventListener("pointerup", (event) => setTimeout(() => setTouch(event.pointerType !== "mouse")));
document.addEventListener("keydown", (event) => event.key?.startsWith("Arrow") && !document.activeElement?.matches("input") && setTouch(false));
for (const event of ["keydown", "pointerup"]) document.addEventListener(event, () => sound.unlock());
listenToKeys(send, toggleSound);
listenToPointer(map, send);
listenToControls(send);
addressBar.listenToBack(send);
byId("continue").addEventListener("click", () => connection.connect(false));
byId("unmute").addEventListener("click", toggleSound);

await refreshSprites();
document.addEventListener("visibilitychange", () => {
  showMode();
  if (!document.hidden) connection.wake();
});
connection.connect(false);
