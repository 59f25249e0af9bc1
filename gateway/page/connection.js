/** The WebSocket to the gateway. It reconnects automatically. */

/**
 * @typedef {[x: number, y: number, fg: number, bg: number, modifiers: number, text: string, width: number]} Span
 * @typedef {{run: string, name: string, spectating: boolean, link: string, invitation: string}} RejoinInfo
 * @typedef {{at_the_title: boolean, seat: RejoinInfo | null, personal_link: string | null}} GuestStatus
 * @typedef {object} Frame
 * @property {"frame"} type
 * @property {number} rev
 * @property {[number, number]} [cleared]
 * @property {Span[]} runs
 * @property {[number, number]} [cursor]
 * @property {string[]} [sounds]
 * @property {GuestStatus} [whereabouts]
 * @property {Record<string, string | null>} [keepsake] Changes to the guest's preferences.
 * @typedef {Frame | {type: "pulse"} | {type: "end", words: string, retry: boolean}} Message
 * @typedef {object} Listener
 * @property {(unattended: boolean) => object} hello
 * @property {(frame: Frame) => void} onFrame
 * @property {(message: string, willRetry: boolean) => void} onClose
 */

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
/** Longer than two of the gateway's five-second heartbeats. */
const TIMEOUT_MS = 12000;
/** Must be less than the gateway's `MAX_UNACKED_FRAMES`, or sending would stall. */
const ACK_EVERY = 4;

export class Connection {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #painted = 0;
  #seen = 0;
  #closeReason = "";

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
  }

  /** @param {boolean} unattended True for an automatic reconnect. */
  connect(unattended) {
    this.#close();
    const socket = new WebSocket(this.#url);
    socket.onopen = () => socket.send(JSON.stringify(this.#listener.hello(unattended)));
    socket.onmessage = (event) => this.#handle(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    this.#painted = 0;
    this.#setTimer(TIMEOUT_MS, () => this.#retry());
  }

  /**
   * Input is dropped while disconnected, so that old keys are not played later.
   * @param {object} message
   */
  send(message) {
    if (this.#painted > 0 && this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ ...message, seen: this.#seen }));
    }
  }

  /** @param {Message} message */
  #handle(message) {
    this.#setTimer(TIMEOUT_MS, () => this.#retry());
    if (message.type === "frame") {
      this.#listener.onFrame(message);
      this.#seen = message.rev;
      this.#retryMs = FIRST_RETRY_MS;
      this.#closeReason = "";
      if (++this.#painted % ACK_EVERY === 0) this.send({ type: "painted", count: this.#painted });
    } else if (message.type === "end" && message.retry) {
      this.#closeReason = message.words;
      this.#retry();
    } else if (message.type === "end") {
      this.#close();
      this.#listener.onClose(message.words, false);
    }
  }

  #retry() {
    this.#close();
    this.#listener.onClose(`${this.#closeReason} Reconnecting…`.trim(), true);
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
