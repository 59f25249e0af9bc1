/** Saves key-value entries in browser storage. If the browser blocks storage, they are kept in memory instead. */

/** The path prefix that a proxy serves the game under, or the empty string. */
export const root = location.pathname.replace(/\/join\/.*|\/replay\/[^/]+\/?$|\/secret$|\/$/, "");

/** Starts every storage key, so that two game servers under one host name do not share entries. */
const PREFIX = `torchbound ${root} `;
/** The entries that are not game preferences. Every other entry is sent to the gateway as a preference. Only 0.1.0 wrote "copied". */
const NON_PREF_ENTRIES = ["secret", "muted", "seat", "copied", "zoom"];
/** The most preferences to send on connecting, so that the message stays under the gateway's limit of 256 KiB. */
const MAX_PREFS = 400;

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

/** Returns this browser's secret, creating it on first use. The player's tokens for all games are derived from it. */
export function secret() {
  const secret = get("secret") ?? randomHex();
  set("secret", secret);
  return secret;
}

export function prefs() {
  const names = [...storedNames(), ...fallback.keys()].filter((name) => !NON_PREF_ENTRIES.includes(name));
  names.sort((a, b) => Number(a.startsWith("run ")) - Number(b.startsWith("run ")));
  return Object.fromEntries(names.slice(0, MAX_PREFS).map((name) => [name, get(name) ?? ""]));
}

/**
 * Returns a random cookie that the HTTP and HTTPS pages share. It proves that a link carrying a secret from HTTP to
 * HTTPS was made in this browser. Otherwise an attacker's link could give the guest a secret that the attacker knows.
 */
export function sameBrowserProof() {
  const proof = document.cookie.match(/(?:^|; )torchbound-move=(\w+)/)?.[1] ?? randomHex();
  document.cookie = `torchbound-move=${proof}; path=/; samesite=lax`;
  return proof;
}

function randomHex() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Imports the secret and preferences ("keepsake") from the HTTP page. An existing secret is never replaced.
 * @param {{proof: string, secret: string, keepsake: Record<string, string>}} moved
 */
export function importIdentity(moved) {
  if (moved.proof !== sameBrowserProof()) return;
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
 * The "seat" entry, which names the game to rejoin, is stored per tab, so that two tabs can be two players.
 * @param {string} name
 */
function storageFor(name) {
  return name === "seat" ? sessionStorage : localStorage;
}
