/**
 * Takes the pet's echo out of what a microphone hears, tone by tone, in frames of 32 ms.
 * It learns how strongly each tone comes back. What the pet's last sounds cannot account for is somebody else's.
 */

import { flat, sum } from "./tones.js";

// The echo can come this long after the sound, as from wireless loudspeakers.
export const ECHO_FRAMES = 20;
// This many of the last frames can still turn out to have been the user's.
export const DOUBTED_FRAMES = 56;
// A sound counts as played only once its echo must have come. So the echo is overrated at first, and never underrated.
const LATE_FRAMES = 11;
const KEPT_EACH_FRAME = 0.99;
// These are ratios of power. The loudest echo is assumed for any tone that has not been played yet.
const LOUDEST_ECHO = 32;
const MARGIN = 4;
const LEAST_FOREIGN_SHARE = 0.1;
const NEXT_TO_NOTHING = 1e-7;

/** How many times its power a tone may come back with, given all that was heard and played of it. @param {number} heard @param {number} played */
export const mostReturned = (heard, played) =>
  MARGIN * Math.min(LOUDEST_ECHO, (heard + LOUDEST_ECHO * NEXT_TO_NOTHING) / (played + NEXT_TO_NOTHING));

/** The power that an echo leaves unexplained, if it is worth the name. @param {number} rest @param {number[]} heard */
export const foreign = (rest, heard) => (rest > LEAST_FOREIGN_SHARE * sum(heard) ? rest : 0);

export class Echo {
  /** @type {{ usual: number[], peak: number[] }[]} What was played, the latest first. */
  #recent = [];
  /** What it knew after each of the last frames, the latest first. */
  #known = [{ heard: flat(0), played: flat(0), frames: 0 }];

  /** The square of its usual loudness. */
  get power() {
    return sum(this.#known[0].heard) / (this.#known[0].frames || 1);
  }

  /**
   * The power of the rest. Call it for every frame while the pet can be heard.
   * @param {number[]} heard
   * @param {number[] | null} played Null for a voice that the page cannot hear, which may hold any tone.
   */
  without(heard, played) {
    this.#recent = [{ usual: played ?? flat(0.01), peak: played ?? flat(1) }, ...this.#recent].slice(0, ECHO_FRAMES);
    const rest = foreign(sum(heard.map((power, tone) => Math.max(0, power - this.#mostOf(tone)))), heard);
    this.#known = [rest ? this.#known[0] : this.#learnt(heard), ...this.#known.slice(0, DOUBTED_FRAMES)];
    return rest;
  }

  /** The last frames held somebody else. @param {number} count */
  unlearn(count) {
    this.#known = this.#known.slice(Math.min(count, this.#known.length - 1));
  }

  /** @param {number} tone */
  #mostOf(tone) {
    const [{ heard, played }] = this.#known;
    return mostReturned(heard[tone], played[tone]) * this.#recent.reduce((most, { peak }) => Math.max(most, peak[tone]), 0);
  }

  /** @param {number[]} heard */
  #learnt(heard) {
    const [known, played] = [this.#known[0], this.#recent[LATE_FRAMES]?.usual ?? flat(0)];
    return {
      heard: known.heard.map((power, tone) => KEPT_EACH_FRAME * power + heard[tone]),
      played: known.played.map((power, tone) => KEPT_EACH_FRAME * power + played[tone]),
      frames: KEPT_EACH_FRAME * known.frames + 1,
    };
  }
}
