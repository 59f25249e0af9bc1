/** Builds the link from the HTTP page to the HTTPS page. They share no storage, so the link carries the guest's data. */

import * as storage from "./storage.js";

const secret = storage.get("secret");
const url = new URL(`https://${location.hostname}:${location.port || 80}${location.pathname}${location.hash}`);
// Put the guest's secret and preferences in the URL fragment, which browsers never send over the network.
if (secret !== null) {
  const moved = { proof: storage.sameBrowserProof(), secret, keepsake: storage.prefs(), hash: location.hash };
  url.hash = `moved=${encodeURIComponent(JSON.stringify(moved))}`;
}

const link = /** @type {HTMLAnchorElement} */ (document.getElementById("continue"));
link.href = url.href;
link.focus();
