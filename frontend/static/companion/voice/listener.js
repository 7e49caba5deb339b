/** From the open microphone's frames to the user's words. The pet waits while there may be some. */

import { post } from "../lib/api.js";
import { transcribe } from "./ears.js";
import { Gate } from "./gate.js";
import { Levels } from "./levels.js";
import { meansEnough, meansYesOrNo, repeats } from "./phrases.js";
import { holdOutput, isSoundingUntapped } from "./sounds.js";
import { beingSaid } from "./speaker.js";
import { TurnFinder } from "./turn-finder.js";
import { asWav, loudness } from "./wav.js";

const BATCH = { least: 4, most: 250 };
// A sound over the pet stops it until the detector has judged this many more frames.
const HUNCH_FRAMES = 10;
// An echo that slips through dies with the pet's voice, within this many frames.
const LONGEST_ECHO = 14;

/**
 * @typedef {object} Options
 * @property {AbortSignal} signal
 * @property {(text: string, wasOverPet: boolean) => void} onWords
 * @property {(state: "waiting" | "hearing" | "working") => void} onState
 * @property {(error: Error, inARow: number) => void} onError
 */

export class Listener {
  #options;
  #gate = new Gate();
  #levels = new Levels();
  #finder = new TurnFinder();
  /** @type {{ frame: Float32Array, isOverPet: boolean }[]} */
  #unjudged = [];
  #isJudging = false;
  /** Counts of frames. */
  #heard = 0;
  #judged = 0;
  #hunch = { until: 0, doubted: 0 };
  #isHolding = false;
  #failures = 0;
  /** What the pet was saying when the user began, whether it could be heard, and how many frames may be its echo. */
  #over = { words: "", wasAudible: false, frames: 0 };
  #guess = { words: Promise.resolve(""), isBrief: false, withdrawn: new AbortController() };
  #turns = Promise.resolve();
  #turnsWaiting = 0;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    options.signal.addEventListener("abort", () => {
      this.#guess.withdrawn.abort();
      holdOutput(false);
    });
  }

  /** @param {import("./interruptions.js").Frames} frames */
  hear({ cleaned, raw, played }) {
    const state = { isPetWaiting: this.#isHolding, isUserSpeaking: this.#finder.isHearing };
    const { frames, isOverPet, hunch } = this.#gate.hear({ cleaned, raw, played: isSoundingUntapped() ? null : played }, state);
    this.#levels.note(loudness(cleaned));
    this.#unjudged.push(...frames.map((frame) => ({ frame, isOverPet })));
    this.#heard += frames.length;
    if (hunch) this.#hunch = { until: this.#heard + HUNCH_FRAMES, doubted: hunch.doubted };
    this.#report();
    if (!this.#isJudging) this.#judge();
  }

  async #judge() {
    const { signal } = this.#options;
    this.#isJudging = true;
    while (!signal.aborted && this.#unjudged.length >= BATCH.least) {
      const batch = this.#unjudged.splice(0, BATCH.most);
      const frames = batch.map(({ frame }) => frame);
      const hasSound = this.#finder.isHearing || frames.some((frame) => this.#levels.standsOut(loudness(frame)));
      try {
        const chances = hasSound ? (await post("voice/detect", asWav(frames), signal)).speech : [];
        if (hasSound) this.#failures = 0;
        batch.forEach(({ frame, isOverPet }, n) => this.#meet(this.#finder.feed(frame, chances[n] ?? 0), isOverPet));
      } catch (error) {
        this.#finder = new TurnFinder();
        this.#fail(error);
      }
      this.#judged += frames.length;
      this.#report();
    }
    this.#isJudging = false;
  }

  /** @param {import("./turn-finder.js").Moment | null} moment @param {boolean} isOverPet */
  #meet(moment, isOverPet) {
    if (moment === "began") {
      const doubted = this.#judged < this.#hunch.until ? this.#hunch.doubted : 0;
      this.#over = { words: beingSaid(), wasAudible: isOverPet, frames: LONGEST_ECHO + doubted };
    } else if (moment === "resumed") this.#guess.withdrawn.abort();
    else if (moment === "lull") {
      const withdrawn = new AbortController();
      const { frames, voiced } = this.#finder;
      this.#guess = { words: transcribe(frames, withdrawn.signal), isBrief: voiced <= this.#over.frames, withdrawn };
      this.#guess.words.catch(() => {}); // It matters only if the turn ends here.
    } else if (moment === "ended") {
      const [{ words, isBrief }, over] = [this.#guess, this.#over];
      this.#turnsWaiting++;
      this.#turns = this.#turns.then(() => this.#finish(words, over, isBrief));
    }
  }

  /** @param {Promise<string>} words @param {{ words: string, wasAudible: boolean }} over @param {boolean} isBrief */
  async #finish(words, over, isBrief) {
    try {
      const text = await words;
      if (this.#options.signal.aborted) return;
      const isEcho = isBrief ? !(meansEnough(text) || meansYesOrNo(text)) : repeats(text, over.words);
      if (over.words && over.wasAudible && isEcho) this.#gate.relearn();
      else if (text) {
        this.#gate.trust();
        this.#options.onWords(text, over.words !== "");
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#turnsWaiting--;
    this.#report();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!this.#options.signal.aborted) this.#options.onError(/** @type {Error} */ (error), ++this.#failures);
  }

  #report() {
    if (this.#options.signal.aborted) return;
    const state = this.#finder.isHearing ? "hearing" : this.#turnsWaiting ? "working" : "waiting";
    this.#isHolding = state !== "waiting" || this.#judged < this.#hunch.until;
    holdOutput(this.#isHolding);
    this.#options.onState(state);
  }
}
