/** Sends a visitor from plain HTTP to HTTPS. A browser keeps storage by origin, so their identity goes along. */

import * as memory from "./storage.js";

const secret = memory.get("secret");
const address = new URL(`https://${location.hostname}:${location.port || 80}${location.pathname}${location.hash}`);
// A fragment never leaves the browser.
if (secret !== null) {
  const moved = { proof: memory.moveProof(), secret, keepsake: memory.keepsake(), hash: location.hash };
  address.hash = `moved=${encodeURIComponent(JSON.stringify(moved))}`;
}

const link = /** @type {HTMLAnchorElement} */ (document.getElementById("again"));
link.href = address.href;
link.focus();
