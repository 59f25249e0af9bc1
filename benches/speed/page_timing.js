/** Times the page's own script, frame by frame. It runs inside the page, before any of that script. */

/** For each frame that the page drew: the milliseconds of script since the frame before, messages included. */
window.scriptMs = [];
let sinceLastFrame = 0;

const timed = (callback, after) => (argument) => {
  const start = performance.now();
  callback(argument);
  sinceLastFrame += performance.now() - start;
  after?.();
};

const endFrame = () => {
  window.scriptMs.push(sinceLastFrame);
  sinceLastFrame = 0;
  window.onFrameDrawn?.();
};

const { requestAnimationFrame: requestFrame, setTimeout: startTimer } = window;
const { set: listen } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
window.requestAnimationFrame = (callback) => requestFrame(timed(callback, endFrame));
window.setTimeout = (callback, ms) => startTimer(timed(callback), ms);
Object.defineProperty(WebSocket.prototype, "onmessage", {
  set(callback) {
    listen.call(this, callback && timed(callback));
  },
});

/** Resolves to the milliseconds from the next key until its step is drawn, and until the server has answered. */
window.timeNextStep = ({ map, connection }) =>
  new Promise((done) => {
    const from = String(map.myCell);
    let [pressed, drawn] = [0, 0];
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
    window.onFrameDrawn = () => {
      if (String(map.myCell) === from) return;
      drawn ||= performance.now();
      if (connection.unanswered.length === 0) done([drawn - pressed, performance.now() - pressed]);
    };
  });
