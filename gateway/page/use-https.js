/** Links from plain HTTP to HTTPS. Browser storage is per origin, so the link carries the guest's identity. */

import * as storage from "./storage.js";

const secret = storage.get("secret");
const url = new URL(`https://${location.hostname}:${location.port || 80}${location.pathname}${location.hash}`);
// The secret and preferences ("keepsake") go in the fragment, which is never sent.
if (secret !== null) {
  const moved = { proof: storage.moveProof(), secret, keepsake: storage.prefs(), hash: location.hash };
  url.hash = `moved=${encodeURIComponent(JSON.stringify(moved))}`;
}

const link = /** @type {HTMLAnchorElement} */ (document.getElementById("continue"));
link.href = url.href;
link.focus();
