/** What the page keeps. A browser that forbids storage still plays, until it is reloaded. */

/** The server's own place on this site, which a proxy may have put under a prefix. */
export const root = location.pathname.replace(/\/join\/.*|\/secret$|\/$/, "");

/** Tells apart servers that share a host name. */
const PREFIX = `torchbound ${root} `;
/** All other entries make up the keepsake, which the gateway reads and changes. */
const OWN_ENTRIES = ["secret", "muted", "seat", "copied"];
/** The gateway takes a first message of up to 256 KiB. */
const MOST_ENTRIES = 400;

/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * @param {string} name
 * @returns {string | null}
 */
export function get(name) {
  try {
    return unstored.get(name) ?? storageFor(name).getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value Null deletes the entry.
 */
export function set(name, value) {
  unstored.delete(name);
  try {
    if (value === null) storageFor(name).removeItem(PREFIX + name);
    else storageFor(name).setItem(PREFIX + name, value);
  } catch {
    if (value !== null) unstored.set(name, value);
  }
}

/**
 * Every token of this browser's heroes is made from it.
 * @returns {string}
 */
export function secret() {
  const secret = get("secret") ?? randomHex();
  set("secret", secret);
  return secret;
}

/** @returns {Record<string, string>} */
export function keepsake() {
  const names = [...storedNames(), ...unstored.keys()].filter((name) => !OWN_ENTRIES.includes(name));
  names.sort((one, other) => Number(one.startsWith("run ")) - Number(other.startsWith("run ")));
  return Object.fromEntries(names.slice(0, MOST_ENTRIES).map((name) => [name, get(name) ?? ""]));
}

/**
 * A cookie is the one thing that the plain page and the HTTPS one share. Its value goes along with a moved
 * identity, to show that this browser sent it. A stranger's link could otherwise plant a secret that they know.
 * @returns {string}
 */
export function moveProof() {
  const proof = document.cookie.match(/(?:^|; )torchbound-move=(\w+)/)?.[1] ?? randomHex();
  document.cookie = `torchbound-move=${proof}; path=/; samesite=lax`;
  return proof;
}

/** @returns {string} */
function randomHex() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Takes in what this browser kept for the same server over plain HTTP. Nothing that is here is replaced.
 * @param {{proof: string, secret: string, keepsake: Record<string, string>}} moved
 */
export function takeIn(moved) {
  if (moved.proof !== moveProof()) return;
  const own = get("secret");
  if (own === null) {
    for (const [name, value] of Object.entries(moved.keepsake)) set(name, value);
    set("secret", moved.secret);
  } else if (own !== moved.secret && get(`moved ${moved.secret}`) === null) {
    set(`moved ${moved.secret}`, JSON.stringify(moved.keepsake));
  }
}

/** @returns {string[]} */
function storedNames() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
  }
}

/**
 * A seat belongs to one tab, so that two tabs can be two players.
 * @param {string} name
 * @returns {Storage}
 */
function storageFor(name) {
  return name === "seat" ? sessionStorage : localStorage;
}
