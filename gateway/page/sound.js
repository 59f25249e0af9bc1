/** Synthesises the sound effects and the title music. */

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

const BEAT_SECONDS = 0.42;
/** The melody, one entry per beat, in semitones from the D above middle C. A null prolongs the previous note. */
const TUNE = [0, null, 3, 5, 7, null, 10, 7, 5, null, 3, 5, 2, null, null, -2, 0, null, 3, 7, 12, null, 10, 9, 7, 5, 2, 3, 0];
/** The music's bass line: one note per four-beat bar, in semitones from the D above middle C. */
const BASS = [-12, -9, -16, -14, -12, -7, -14, -12];

export class Sound {
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {AudioBuffer | null} */
  #noise = null;
  /** @type {GainNode | null} */
  #music = null;
  #wantsMusic = false;
  #muted = false;

  get muted() {
    return this.#muted;
  }

  /** @param {boolean} muted */
  set muted(muted) {
    this.#muted = muted;
    this.setMusic(this.#wantsMusic);
  }

  /** Enables audio. Call this from a key or click handler, because browsers block sound until the first user input. */
  unlock() {
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#noise = this.#context.createBuffer(1, this.#context.sampleRate / 2, this.#context.sampleRate);
      this.#noise.copyToChannel(Float32Array.from({ length: this.#noise.length }, () => 2 * Math.random() - 1), 0);
      this.setMusic(this.#wantsMusic);
    }
    if (this.#context.state !== "running") void this.#context.resume();
  }

  /** @param {string} cue */
  play(cue) {
    if (this.#muted || this.#context?.state !== "running") return;
    for (const note of CUES[cue] ?? []) this.#playNote(this.#context, note, this.#context.destination);
  }

  /**
   * Starts or stops the title music. It plays once, and does not loop.
   * @param {boolean} wanted
   */
  setMusic(wanted) {
    const context = this.#context;
    this.#wantsMusic = wanted;
    if (!context) return;
    if (!wanted || this.#muted) {
      this.#music?.gain.setTargetAtTime(0, context.currentTime, 0.15);
      this.#music = null;
    } else if (!this.#music) {
      const music = (this.#music = context.createGain());
      music.connect(context.destination);
      /** @type {(wave: OscillatorType, semitones: number, beat: number, beats: number) => void} */
      const pluck = (wave, semitones, beat, beats) => {
        const pitch = 293.66 * 2 ** (semitones / 12);
        this.#playNote(context, [wave, pitch, pitch, beats * BEAT_SECONDS, 0.11, beat * BEAT_SECONDS], music);
      };
      TUNE.forEach((semitones, beat) => semitones === null || pluck("triangle", semitones, beat, 4));
      BASS.forEach((semitones, bar) => pluck("sine", semitones, 4 * bar, 9));
    }
  }

  /**
   * @param {AudioContext} context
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
