/** The WebSocket to the gateway. It reconnects automatically. */

/** @typedef {Frame | {type: "heartbeat"} | {type: "end", words: string, retry: boolean}} Message An "end" closes the session, and `words` is the message to show. */
/**
 * @typedef {object} Listener The callbacks that a `Connection` calls.
 * @property {(isAutoReconnect: boolean) => object} hello Builds the first message to send.
 * @property {(frame: Frame, isFirst: boolean) => void} onFrame
 * @property {(message: string, willRetry: boolean) => void} onClose
 */

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
/** The page reconnects after this much silence. The gateway sends a heartbeat every five seconds. */
const TIMEOUT_MS = 12000;
/** A page that is shown again after this much silence was suspended, and its socket is probably dead. */
const STALE_MS = 6500;
/** Must be less than the gateway's `MAX_UNACKED_FRAMES`, or the gateway would wait for ever for an acknowledgement. */
const FRAMES_PER_ACK = 4;

export class Connection {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #framesPainted = 0;
  #seenRevision = 0;
  #closeReason = "";
  #lastReceivedAt = 0;
  #inputsSent = 0;
  /** Whether the page connected again by itself while it was hidden, which leaves the hero away. */
  #reconnectedWhileHidden = false;
  #hasEnded = false;
  /** The inputs that no frame reflects yet, oldest first. @type {Action[]} */
  unanswered = [];

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
  }

  /** @param {boolean} isAutoReconnect */
  connect(isAutoReconnect) {
    this.#close();
    const socket = new WebSocket(this.#url);
    socket.onopen = () => socket.send(JSON.stringify(this.#listener.hello(isAutoReconnect)));
    socket.onmessage = (event) => this.#handle(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    [this.#framesPainted, this.#inputsSent, this.unanswered] = [0, 0, []];
    [this.#reconnectedWhileHidden, this.#hasEnded, this.#lastReceivedAt] = [isAutoReconnect && document.hidden, false, Date.now()];
    this.#setTimer(TIMEOUT_MS, () => this.#retry());
  }

  /** Call this when the page is shown again, as when a phone is unlocked. It brings the hero back if they were cut off. */
  wake() {
    const isCutOff = !this.#socket || this.#reconnectedWhileHidden || Date.now() - this.#lastReceivedAt > STALE_MS;
    if (isCutOff && !this.#hasEnded) this.connect(false);
  }

  /**
   * Sends input, or drops it while disconnected, so that old key presses do not take effect later.
   * @param {Action} action
   */
  send(action) {
    if (this.#framesPainted === 0 || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify({ type: "input", number: ++this.#inputsSent, seen: this.#seenRevision, ...action }));
    this.unanswered.push(action);
  }

  /** @param {Message} message */
  #handle(message) {
    this.#setTimer(TIMEOUT_MS, () => this.#retry());
    this.#lastReceivedAt = Date.now();
    if (message.type === "frame") {
      this.unanswered.splice(0, this.unanswered.length - (this.#inputsSent - message.handled));
      this.#listener.onFrame(message, this.#framesPainted++ === 0);
      this.#seenRevision = message.rev;
      this.#retryMs = FIRST_RETRY_MS;
      this.#closeReason = "";
      if (this.#framesPainted % FRAMES_PER_ACK === 0) this.#socket?.send(JSON.stringify({ type: "painted", count: this.#framesPainted }));
    } else if (message.type === "end" && message.retry) {
      this.#closeReason = message.words;
      this.#retry();
    } else if (message.type === "end") {
      this.#close();
      this.#hasEnded = true;
      this.#listener.onClose(message.words, false);
    }
  }

  #retry() {
    this.#close();
    this.#listener.onClose(`${this.#closeReason} Reconnecting… If the host sends a new link, open that.`.trim(), true);
    this.#setTimer(this.#retryMs, () => this.connect(true));
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }

  #close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
  }

  /**
   * @param {number} ms
   * @param {() => void} callback
   */
  #setTimer(ms, callback) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }
}
