/** The socket to the gateway, which dials again by itself. */

/**
 * @typedef {[x: number, y: number, fore: number, back: number, modifiers: number, text: string, width: number]} Run
 * @typedef {{run: string, name: string, spectating: boolean, link: string, invitation: string}} Seat
 * @typedef {{at_the_title: boolean, seat: Seat | null, personal_link: string | null}} Whereabouts
 * @typedef {object} Frame
 * @property {"frame"} type
 * @property {number} rev
 * @property {[number, number]} [cleared]
 * @property {Run[]} runs
 * @property {[number, number]} [cursor]
 * @property {string[]} [sounds]
 * @property {Whereabouts} [whereabouts]
 * @property {Record<string, string | null>} [keepsake]
 * @typedef {Frame | {type: "pulse"} | {type: "end", words: string, retry: boolean}} Message
 * @typedef {object} Listener
 * @property {(unattended: boolean) => object} opening
 * @property {(frame: Frame) => void} paint
 * @property {(words: string, retries: boolean) => void} down
 */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;
/** The gateway sends a pulse every five seconds. */
const SILENCE_MS = 12000;
/** The gateway holds frames back while twelve are unreported. */
const REPORT_EVERY = 4;

export class Line {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #painted = 0;
  #seen = 0;
  #trouble = "";

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
  }

  /** @param {boolean} unattended Whether no one has asked for it. */
  dial(unattended) {
    this.#drop();
    const socket = new WebSocket(this.#url);
    socket.onopen = () => socket.send(JSON.stringify(this.#listener.opening(unattended)));
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    this.#painted = 0;
    this.#after(SILENCE_MS, () => this.#retry());
  }

  /**
   * A key that is pressed while the line is down is dropped, never saved up.
   * @param {object} message
   */
  send(message) {
    if (this.#painted > 0 && this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ ...message, seen: this.#seen }));
    }
  }

  /** @param {Message} message */
  #hear(message) {
    this.#after(SILENCE_MS, () => this.#retry());
    if (message.type === "frame") {
      this.#listener.paint(message);
      this.#seen = message.rev;
      this.#retryMs = FIRST_RETRY_MS;
      this.#trouble = "";
      if (++this.#painted % REPORT_EVERY === 0) this.send({ type: "painted", count: this.#painted });
    } else if (message.type === "end" && message.retry) {
      this.#trouble = message.words;
      this.#retry();
    } else if (message.type === "end") {
      this.#drop();
      this.#listener.down(message.words, false);
    }
  }

  #retry() {
    this.#drop();
    this.#listener.down(`${this.#trouble} Reconnecting…`.trim(), true);
    this.#after(this.#retryMs, () => this.dial(true));
    this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
  }

  /**
   * @param {number} ms
   * @param {() => void} work
   */
  #after(ms, work) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, ms);
  }
}
