/** Saves entries in browser storage. Where storage is forbidden, they last until the page is reloaded. */

/** The path prefix that a proxy serves the game under, or the empty string. */
export const root = location.pathname.replace(/\/join\/.*|\/secret$|\/$/, "");

/** Separates the entries of servers that share a host name. */
const PREFIX = `torchbound ${root} `;
/** Entries that only the page uses. All others are the guest's preferences. */
const PAGE_ENTRIES = ["secret", "muted", "seat", "copied"];
/** Keeps the page's first message under the gateway's limit of 256 KiB. */
const MAX_ENTRIES = 400;

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} name */
export function get(name) {
  try {
    return fallback.get(name) ?? storageFor(name).getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value Null deletes the entry.
 */
export function set(name, value) {
  fallback.delete(name);
  try {
    if (value === null) storageFor(name).removeItem(PREFIX + name);
    else storageFor(name).setItem(PREFIX + name, value);
  } catch {
    if (value !== null) fallback.set(name, value);
  }
}

/** The secret that the tokens of this browser's heroes are derived from. */
export function secret() {
  const secret = get("secret") ?? randomHex();
  set("secret", secret);
  return secret;
}

export function prefs() {
  const names = [...storedNames(), ...fallback.keys()].filter((name) => !PAGE_ENTRIES.includes(name));
  names.sort((a, b) => Number(a.startsWith("run ")) - Number(b.startsWith("run ")));
  return Object.fromEntries(names.slice(0, MAX_ENTRIES).map((name) => [name, get(name) ?? ""]));
}

/**
 * A random cookie, which the HTTP and HTTPS pages share. It proves that a moved identity came from this
 * browser. Without the proof, a stranger's link could plant a secret that the stranger knows.
 */
export function moveProof() {
  const proof = document.cookie.match(/(?:^|; )torchbound-move=(\w+)/)?.[1] ?? randomHex();
  document.cookie = `torchbound-move=${proof}; path=/; samesite=lax`;
  return proof;
}

function randomHex() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Imports what this browser stored for the same server over plain HTTP. An existing identity is kept.
 * @param {{proof: string, secret: string, keepsake: Record<string, string>}} moved
 */
export function importIdentity(moved) {
  if (moved.proof !== moveProof()) return;
  const own = get("secret");
  if (own === null) {
    for (const [name, value] of Object.entries(moved.keepsake)) set(name, value);
    set("secret", moved.secret);
  } else if (own !== moved.secret && get(`moved ${moved.secret}`) === null) {
    set(`moved ${moved.secret}`, JSON.stringify(moved.keepsake));
  }
}

function storedNames() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
  }
}

/**
 * The rejoin info ("seat") is stored per tab, so that two tabs can be two players.
 * @param {string} name
 */
function storageFor(name) {
  return name === "seat" ? sessionStorage : localStorage;
}
