/**
 * Chooses the frames that the voice detector gets, which would take the pet's echo for speech. It knows nothing of the page.
 * While the pet can be heard they are withheld, and once somebody is noticed they are let through from where that began.
 */

import { DOUBTED_FRAMES } from "./echo.js";
import { Interruptions } from "./interruptions.js";

// In frames. After a hunch that brought no words the next ones are left to the detector, or music would make the pet stutter.
const DISTRUSTED_FRAMES = 300;
// Then a sound is let through with the frames that follow it, since speech is not all vowels.
const OPEN_FRAMES = 6;

/**
 * @typedef {object} Passage
 * @property {Float32Array[]} frames
 * @property {boolean} isOverPet
 * @property {{ doubted: number }} [hunch] The pet is to wait at once. So many of the frames may be its echo after all.
 */

export class Gate {
  #interruptions = new Interruptions();
  /** @type {{ best: Float32Array, cleaned: Float32Array }[]} */
  #withheld = [];
  #sinceHunch = Infinity;
  #sinceSound = Infinity;

  /**
   * @param {import("./interruptions.js").Frames} frames
   * @param {{ isPetWaiting: boolean, isUserSpeaking: boolean }} state
   * @returns {Passage}
   */
  hear(frames, { isPetWaiting, isUserSpeaking }) {
    const [{ raw, cleaned }, over] = [frames, this.#interruptions];
    const noticed = over.hear(frames, isUserSpeaking);
    this.#sinceHunch++;
    this.#sinceSound = noticed.length ? 0 : this.#sinceSound + 1;
    if (!over.isPetAudible) {
      this.#withheld = [];
      return { frames: [cleaned], isOverPet: false };
    }
    this.#withheld = [...this.#withheld, { best: over.isUserDrowned ? cleaned : raw, cleaned }].slice(-DOUBTED_FRAMES);
    // The detector may have found that the user began just before the pet.
    if (isPetWaiting) return this.#release(DOUBTED_FRAMES, "best");
    if (noticed.length && this.#sinceHunch > DISTRUSTED_FRAMES) {
      this.#sinceHunch = 0;
      return { ...this.#release(noticed.length, "best"), hunch: { doubted: noticed.filter((isSure) => !isSure).length } };
    }
    return this.#sinceSound < OPEN_FRAMES ? this.#release(noticed.length || 1, "cleaned") : { frames: [], isOverPet: true };
  }

  /** What was let through held the user's words. */
  trust() {
    this.#sinceHunch = Infinity;
  }

  /** What was let through was the pet's own voice. */
  relearn() {
    this.#interruptions.relearn();
  }

  /** @param {number} count @param {"best" | "cleaned"} microphone */
  #release(count, microphone) {
    const frames = this.#withheld.splice(0).slice(-count).map((each) => each[microphone]);
    this.#interruptions.unlearn(frames.length);
    return { frames, isOverPet: true };
  }
}
