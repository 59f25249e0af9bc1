/** Synthesises the sound effects and the music. */

import { notesOf } from "./music.js";

/**
 * One sound. Its pitch (or for noise, its filter frequency) slides between `from` and `to`, in hertz.
 * @typedef {[wave: OscillatorType | "noise", from: number, to: number, seconds: number, volume: number, delay?: number]} Note
 */

/** @type {Record<string, Note[]>} */
const CUES = {
  hit: [["noise", 1800, 500, 0.07, 0.35], ["triangle", 190, 90, 0.08, 0.25]],
  hurt: [["noise", 700, 200, 0.14, 0.5], ["sawtooth", 130, 55, 0.16, 0.14]],
  death: [["square", 260, 50, 0.32, 0.06, 0.06], ["noise", 900, 90, 0.3, 0.25, 0.06]],
  fall: [["triangle", 294, 294, 0.3, 0.25], ["triangle", 233, 233, 0.3, 0.25, 0.22], ["triangle", 147, 139, 0.9, 0.3, 0.44]],
  ping: [["sine", 1175, 1175, 0.12, 0.14], ["sine", 1760, 1760, 0.35, 0.1, 0.08]],
  pause: [["sine", 587, 587, 0.18, 0.15], ["sine", 440, 440, 0.35, 0.15, 0.14]],
  typewriter: [["noise", 3200, 2200, 0.018, 0.12]],
  bell: [["sine", 880, 880, 1.1, 0.16], ["sine", 2112, 2112, 0.5, 0.05]],
};

/** @type {Record<Volume, number>} */
const GAINS = { off: 0, quiet: 0.4, normal: 1, loud: 2 };

export class Sound {
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {AudioBuffer | null} */
  #noise = null;
  /** @type {Map<string, AudioBuffer>} */
  #recordings = new Map();
  /** @type {{tune: string, output: GainNode, timer: number} | null} */
  #playing = null;
  /** @type {{tune: string, music: Volume, effects: Volume}} */
  #wanted = { tune: "", music: "off", effects: "off" };

  /** Enables audio. Call this from a key or click handler, because browsers block sound until the first user input. */
  unlock() {
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#noise = this.#context.createBuffer(1, this.#context.sampleRate / 2, this.#context.sampleRate);
      this.#noise.copyToChannel(Float32Array.from({ length: this.#noise.length }, () => 2 * Math.random() - 1), 0);
      this.#recordCues(this.#context.sampleRate);
      this.set(this.#wanted);
    }
    if (this.#context.state !== "running") void this.#context.resume();
  }

  /** @param {{tune: string, music: Volume, effects: Volume}} wanted */
  set(wanted) {
    const [context, tune] = [this.#context, wanted.music === "off" ? "" : wanted.tune];
    this.#wanted = wanted;
    if (!context) return;
    if (this.#playing && this.#playing.tune !== tune) {
      clearTimeout(this.#playing.timer);
      this.#playing.output.gain.setTargetAtTime(0, context.currentTime, 0.15);
      this.#playing = null;
    }
    if (tune && !this.#playing) this.#playTune(context, (this.#playing = { tune, output: new GainNode(context), timer: 0 }));
    if (this.#playing) this.#playing.output.gain.value = GAINS[wanted.music];
  }

  /** @param {string} cue */
  play(cue) {
    const gain = GAINS[this.#wanted.effects];
    if (!gain || !this.#recordings.has(cue) || this.#context?.state !== "running") return;
    const source = new AudioBufferSourceNode(this.#context, { buffer: this.#recordings.get(cue) });
    source.connect(new GainNode(this.#context, { gain })).connect(this.#context.destination);
    source.start();
  }

  /**
   * Synthesises each cue once, so that a busy round does not build them all again.
   * @param {number} sampleRate
   */
  #recordCues(sampleRate) {
    for (const [cue, notes] of Object.entries(CUES)) {
      const seconds = Math.max(...notes.map(([, , , length, , delay = 0]) => delay + length));
      const context = new OfflineAudioContext(1, Math.ceil(seconds * sampleRate), sampleRate);
      for (const note of notes) this.#playNote(context, note, context.destination);
      void context.startRendering().then((buffer) => this.#recordings.set(cue, buffer));
    }
  }

  /**
   * @param {AudioContext} context
   * @param {{tune: string, output: GainNode, timer: number}} playing
   */
  #playTune(context, playing) {
    const { notes, seconds } = notesOf(playing.tune);
    playing.output.connect(context.destination);
    // A suspended context's clock stands still, so repeats of the tune would pile up.
    if (!playing.timer || context.state === "running") for (const note of notes) this.#playNote(context, note, playing.output);
    playing.timer = setTimeout(() => this.#playTune(context, playing), 1000 * seconds);
  }

  /**
   * @param {BaseAudioContext} context
   * @param {Note} note
   * @param {AudioNode} output
   */
  #playNote(context, [wave, from, to, seconds, volume, delay = 0], output) {
    const [start, end] = [context.currentTime + delay, context.currentTime + delay + seconds];
    const voice = wave === "noise" ? new BiquadFilterNode(context, { type: "bandpass" }) : new OscillatorNode(context, { type: wave });
    const source = voice instanceof OscillatorNode ? voice : new AudioBufferSourceNode(context, { buffer: this.#noise });
    const envelope = new GainNode(context, { gain: 0 });
    voice.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.004).exponentialRampToValueAtTime(0.001, end);
    if (source !== voice) source.connect(voice);
    voice.connect(envelope).connect(output);
    source.start(start);
    source.stop(end);
  }
}
