/** What the page keeps. A browser that forbids storage still plays, until it is reloaded. */

/** @type {Map<string, string>} */
const unstored = new Map();

export class Memory {
  #prefix;

  /** @param {string} root Tells apart servers that share a host name. */
  constructor(root) {
    this.#prefix = `torchbound ${root} `;
  }

  /**
   * @param {"secret" | "keepsake" | "muted" | "seat"} name
   * @returns {string | null}
   */
  get(name) {
    try {
      return storageFor(name).getItem(this.#prefix + name) ?? unstored.get(name) ?? null;
    } catch {
      return unstored.get(name) ?? null;
    }
  }

  /**
   * @param {"secret" | "keepsake" | "muted" | "seat"} name
   * @param {string} value
   */
  set(name, value) {
    try {
      storageFor(name).setItem(this.#prefix + name, value);
    } catch {
      unstored.set(name, value);
    }
  }

  /**
   * Every token of this browser's heroes is made from it.
   * @returns {string}
   */
  secret() {
    const fresh = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
    const secret = this.get("secret") ?? fresh.join("");
    this.set("secret", secret);
    return secret;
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
