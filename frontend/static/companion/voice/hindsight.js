/**
 * Looks back over the first frames in which the pet can be heard, for a user who began together with it.
 *
 * Until the echo is known any sound might be it, and is learnt as such. But an echo rises and falls with the pet's
 * voice, a steady delay later, and another voice fits no delay.
 */

import { DOUBTED_FRAMES, ECHO_FRAMES, foreign, mostReturned } from "./echo.js";
import { flat, sum } from "./tones.js";

// The share of a tone's power that may still ring in the room a frame later.
const RINGING = 0.5;
// A delay is no whole number of frames, and it wavers.
const BLUR_FRAMES = 3;
const DELAYS = Array.from({ length: ECHO_FRAMES - BLUR_FRAMES }, (_, frames) => frames);
// An echo alone leaves less than this share of its power unexplained.
const LEAST_SHARE = 0.1;
// Frames with this share of the loudest one's power are the user's, unless more than a gap's frames part them from the rest.
const USER = { share: 0.05, gap: 20 };
// The first of the user's frames are fitted as an echo too well to be found.
const OVERLOOKED_FRAMES = 10;

export class Hindsight {
  #isOver = false;
  #standsOut;
  /** What was played, and that with its blur and its ringing. The latest first. */
  #played = [flat(0)];
  #sounding = DELAYS.map(() => flat(0));
  /** @type {{ shape: import("./shape.js").Shape, heard: number[], sounding: number[][] }[]} */
  #frames = [];

  /** @param {(level: number) => boolean} standsOut Whether that is loud enough for a voice. */
  constructor(standsOut) {
    this.#standsOut = standsOut;
  }

  /**
   * Empty unless it finds somebody. Then, for each frame since they began, whether it is surely no echo.
   * @param {import("./shape.js").Shape} shape @param {number[]} heard @param {number[]} played
   * @param {boolean} isSomebodyThere If that is known already, only their beginning is looked for.
   */
  hear(shape, heard, played, isSomebodyThere) {
    if ((this.#isOver ||= this.#frames.length === DOUBTED_FRAMES)) return [];
    this.#frames.push({ shape, heard, sounding: this.#sound(played) });
    const allHeard = total(this.#frames.map((frame) => frame.heard));
    const voices = this.#unexplained(allHeard).map((rest, n) => (this.#frames[n].shape.lasts && this.#standsOut(Math.sqrt(rest)) ? rest : 0));
    const syllables = voices.filter((_, n) => voices[n - 1] && this.#frames[n].shape.isSteady);
    if (!isSomebodyThere && sum(syllables) <= LEAST_SHARE * sum(allHeard)) return [];
    this.#frames = [];
    return sinceBeginning(voices).map(Boolean);
  }

  /** The last frames held somebody else. @param {number} count */
  unlearn(count) {
    this.#frames.length = Math.max(0, this.#frames.length - count);
  }

  /** What would be sounding now, at each delay. @param {number[]} played */
  #sound(played) {
    this.#played = [played, ...this.#played].slice(0, BLUR_FRAMES);
    const latest = this.#sounding[0].map((power, tone) => Math.max(RINGING * power, ...this.#played.map((each) => each[tone])));
    return (this.#sounding = [latest, ...this.#sounding.slice(0, -1)]);
  }

  /** The power in each frame that is no echo, at the delay that fits best. @param {number[]} allHeard */
  #unexplained(allHeard) {
    const fits = DELAYS.map((delay) => {
      const most = total(this.#frames.map(({ sounding }) => sounding[delay])).map((played, tone) => mostReturned(allHeard[tone], played));
      return this.#frames.map(({ heard, sounding }) => {
        let rest = 0;
        for (let tone = 0; tone < heard.length; tone++) rest += Math.max(0, heard[tone] - most[tone] * sounding[delay][tone]);
        return foreign(rest, heard);
      });
    });
    // By loudness and not by power, or a few loud frames would choose the delay.
    const misfits = fits.map((rests) => sum(rests.map(Math.sqrt)));
    return fits[misfits.indexOf(Math.min(...misfits))];
  }
}

/** @param {number[]} voices The power of a voice in each frame. */
function sinceBeginning(voices) {
  const loud = [...voices.keys()].filter((n) => voices[n] > USER.share * Math.max(...voices));
  const first = loud.findLast((n, k) => k === 0 || n - loud[k - 1] > USER.gap);
  return first === undefined ? [] : voices.slice(Math.max(0, first - OVERLOOKED_FRAMES));
}

/** Each tone's power in all these frames. @param {number[][]} frames */
function total(frames) {
  const powers = flat(0);
  for (const frame of frames) for (let tone = 0; tone < frame.length; tone++) powers[tone] += frame[tone];
  return powers;
}
