/** The tunes. Each plays quietly, rests for as long as it has played, and starts again. */

/**
 * `melody` has one note for each beat, and `bass` one for each bar. A note is semitones from `root`, which is in
 * hertz, and `-` lets the last note ring.
 * @typedef {{root: number, beatSeconds: number, beatsPerBar: number, wave: OscillatorType, melody: string, bass: string}} Tune
 */

/** @type {Record<string, Tune>} */
const TUNES = {
  title: {
    root: 293.66, beatSeconds: 0.42, beatsPerBar: 4, wave: "triangle",
    melody: "0 - 3 5 7 - 10 7 5 - 3 5 2 - - -2 0 - 3 7 12 - 10 9 7 5 2 3 0 - - -",
    bass: "-12 -9 -16 -14 -12 -7 -14 -12",
  },
  hearth: {
    root: 261.63, beatSeconds: 0.5, beatsPerBar: 3, wave: "triangle",
    melody: "4 - 7 9 - 7 4 2 0 2 - - 4 - 7 12 - 11 9 7 2 0 - -",
    bass: "-12 -7 -12 -17 -12 -15 -17 -12",
  },
  act_one: {
    root: 220, beatSeconds: 0.6, beatsPerBar: 4, wave: "triangle",
    melody: "0 - - 7 5 - 3 - 2 - 3 2 0 - - - 7 - - 10 8 - 7 - 5 3 2 -2 0 - - -",
    bass: "-12 -16 -14 -12 -12 -19 -14 -12",
  },
  act_two: {
    root: 329.63, beatSeconds: 0.38, beatsPerBar: 5, wave: "sine",
    melody: "0 3 - 7 - 9 - 7 5 - 3 5 - 0 - -2 - - - - 0 3 - 7 - 12 - 10 9 - 7 - 5 2 - 0 - - - -",
    bass: "-24 -19 -21 -26 -24 -19 -17 -24",
  },
  act_three: {
    root: 196, beatSeconds: 0.72, beatsPerBar: 3, wave: "triangle",
    melody: "7 - 8 7 - 3 1 - 3 0 - - 12 - 13 10 - 8 7 3 1 0 - -",
    bass: "-12 -9 -11 -12 -7 -14 -11 -12",
  },
  act_four: {
    root: 493.88, beatSeconds: 0.8, beatsPerBar: 4, wave: "sine",
    melody: "12 - 7 - 11 - - - 8 - 3 - 7 - - - 2 3 7 - 14 - 11 - 12 - - - - - - -",
    bass: "-24 -29 -28 -24 -19 -29 -24 -24",
  },
  flight: {
    root: 293.66, beatSeconds: 0.21, beatsPerBar: 4, wave: "triangle",
    melody: "0 0 3 5 7 7 10 7 5 5 3 5 2 - -2 - 0 0 3 7 12 12 10 12 14 10 7 5 7 - - -",
    bass: "-12 -12 -16 -14 -12 -9 -14 -17",
  },
};

/**
 * A tune's notes, and the seconds until it should start again.
 * @param {string} name
 */
export function notesOf(name) {
  const { root, beatSeconds, beatsPerBar, wave, melody, bass } = TUNES[name];
  /** @type {(line: string, wave: OscillatorType, beats: number, ringing: number) => import("./sound.js").Note[]} */
  const notes = (line, wave, beats, ringing) =>
    line.split(" ").flatMap((note, nth) => {
      const pitch = root * 2 ** (Number(note) / 12);
      return note === "-" ? [] : [[wave, pitch, pitch, ringing * beatSeconds, 0.07, nth * beats * beatSeconds]];
    });
  const seconds = 2 * melody.split(" ").length * beatSeconds;
  return { notes: [...notes(melody, wave, 1, 4), ...notes(bass, "sine", beatsPerBar, 2 * beatsPerBar + 1)], seconds };
}
