/** Keeps the address bar on the current game or replay, so that a reload returns to it, and makes Back close things. */

import { state } from "./state.js";
import * as storage from "./storage.js";

importIdentityFromHttp();
/** The personal link that the page was opened with, or null. It is secret, so it is removed from the address bar. */
let personalLink = takePersonalLink();
let wasInReplay = location.pathname.startsWith(`${storage.root}/replay/`);
/** The path and fragment that the address bar should have. */
let address = location.pathname + location.hash;

/** Where the gateway should start, and the game to rejoin there, if any. */
export function startingPoint() {
  const page_url = personalLink ?? location.origin + location.pathname;
  return { page_url, rejoin_info: savedRejoinInfo()?.link === page_url ? savedRejoinInfo() : null };
}

/** @param {GuestStatus} status */
export function showStatus({ is_on_title_screen, rejoin_info }) {
  if (rejoin_info) {
    const { pathname, hash } = new URL(rejoin_info.link);
    setAddress(pathname + hash);
    personalLink = null;
    storage.set("seat", JSON.stringify({ ...rejoin_info, link: location.origin + location.pathname }));
  } else if (is_on_title_screen) {
    if (savedRejoinInfo()?.link === location.origin + location.pathname) setAddress(`${storage.root}/`);
    storage.set("seat", "null");
  }
}

/** @param {string | undefined} run */
export function showReplay(run) {
  if (run) setAddress(`${storage.root}/replay/${encodeURIComponent(run)}`);
  else if (wasInReplay) setAddress(`${storage.root}/`);
  wasInReplay = !!run;
}

/** Adds one entry to the history while Back has something to close. */
export function guardHistory() {
  if (state.mode.back && !history.state?.isGuard) history.pushState({ isGuard: true }, "", address);
}

/** @param {Send} send */
export function listenToBack(send) {
  addEventListener("popstate", (event) => {
    // A link that differs only in its fragment comes here too. It has no state.
    if (!event.state?.isOwn) return;
    setAddress(address);
    // With nothing to close, the entry was left over, and the player meant to leave.
    if (state.mode.back) send({ point: { gesture: "click", target: state.mode.back } });
    else history.back();
  });
  history.replaceState({ ...history.state, isOwn: !history.state?.isGuard }, "");
}

/** @param {string} wanted */
function setAddress(wanted) {
  address = wanted;
  if (location.pathname + location.hash !== wanted) history.replaceState(history.state, "", wanted);
}

/** After a switch from HTTP to HTTPS, imports the guest's secret and preferences from the URL fragment. */
function importIdentityFromHttp() {
  const [, text] = location.hash.split("#moved=");
  if (text === undefined) return;
  history.replaceState(null, "", location.pathname);
  try {
    const moved = JSON.parse(decodeURIComponent(text));
    storage.importIdentity(moved);
    history.replaceState(null, "", location.pathname + moved.hash);
  } catch {
    // The fragment was cut short, so skip the import. The guest can follow the link from the HTTP page again.
  }
}

/** @returns {string | null} The personal link in the address bar, minus the TLS key, which only terminals can verify. */
function takePersonalLink() {
  if (location.pathname !== `${storage.root}/secret`) return null;
  const link = location.hash && location.origin + location.pathname + location.hash.split(".")[0];
  history.replaceState(null, "", `${storage.root}/`);
  return link || null;
}

/** @returns {RejoinInfo | null} */
function savedRejoinInfo() {
  return JSON.parse(storage.get("seat") ?? "null");
}
