/**
 * Notices somebody speaking over the pet, in frames of 32 ms. It knows nothing of the page.
 *
 * The browser's echo canceller swallows the user's words in a conversation's first seconds, and later lets some of the
 * pet's slip. So the raw microphone is judged instead, unless the loudspeakers drown the user in it.
 */

import { ECHO_FRAMES, Echo } from "./echo.js";
import { Hindsight } from "./hindsight.js";
import { Levels } from "./levels.js";
import { shapeOf } from "./shape.js";
import { sum, tonesOf } from "./tones.js";
import { loudness } from "./wav.js";

const AUDIBLE = 0.002;
const SOFTEST_VOICE = 0.004;
// A syllable fills most of its first frames. "Stop" has a gap, where the "t" is.
const SYLLABLE = { frames: 4, filled: 3 };
// Fewer frames will do if the voice has this share of their loudness.
const CLEAR = { frames: 2, share: 0.7 };
// With the soft beginning, which comes before the frames that are noticed.
const WORD_FRAMES = 6;
const ORDINARY_VOICE = 0.08;
// The echo drowns a voice that has under half its power.
const DROWNS = 2;
// What slips through the canceller is mostly softer than this share of the user's voice.
const SLIP = 0.2;

/**
 * @typedef {object} Frames The same moment, three times.
 * @property {Float32Array} cleaned The microphone, after the browser's echo canceller.
 * @property {Float32Array} raw
 * @property {Float32Array | null} played Null for a voice that the page cannot hear.
 */

export class Interruptions {
  #room = new Levels();
  /** @param {number} level */
  #standsOut = (level) => level > SOFTEST_VOICE && this.#room.standsOut(level);
  #echoes = { raw: new Echo(), cleaned: new Echo() };
  #hindsight = new Hindsight(this.#standsOut);
  #silentFor = Infinity;
  #voicePower = ORDINARY_VOICE ** 2;
  /** @type {{ isVoice: boolean, isClear: boolean }[]} */
  #last = [];

  get isPetAudible() {
    return this.#silentFor < ECHO_FRAMES;
  }

  get isUserDrowned() {
    return this.#echoes.raw.power > DROWNS * this.#voicePower;
  }

  /**
   * Empty unless somebody is speaking over the pet. Then, for each frame since they began, whether it is surely no echo.
   * @param {Frames} frames @param {boolean} isUserSpeaking
   */
  hear({ raw, cleaned, played }, isUserSpeaking) {
    const shape = shapeOf(raw);
    this.#silentFor = !played || loudness(played) > AUDIBLE ? 0 : this.#silentFor + 1;
    if (isUserSpeaking && this.#room.standsOut(shape.level)) this.#voicePower += (shape.level ** 2 - this.#voicePower) / 30;
    if (!this.isPetAudible) {
      this.#room.note(shape.level);
      this.#last = [];
      return [];
    }
    const [heard, tones] = [tonesOf(raw), played && tonesOf(played)];
    const inRaw = Math.sqrt(this.#echoes.raw.without(heard, tones));
    const inCleaned = Math.sqrt(this.#echoes.cleaned.without(tonesOf(cleaned), tones));
    const isUnderWay = this.isUserDrowned
      ? this.#isSyllable(shapeOf(cleaned), inCleaned > SLIP * Math.sqrt(this.#voicePower) ? inCleaned : 0, false)
      : this.#isSyllable(shape, inRaw, inRaw > CLEAR.share * Math.sqrt(sum(heard)));
    const now = isUnderWay ? this.#last.map(({ isVoice }) => isVoice) : [];
    const inHindsight = tones ? this.#hindsight.hear(shape, heard, tones, isUnderWay) : [];
    return inHindsight.length > now.length ? inHindsight : now;
  }

  /** The last frames held somebody else, so they say nothing of the echo. @param {number} count */
  unlearn(count) {
    for (const each of [this.#echoes.raw, this.#echoes.cleaned, this.#hindsight]) each.unlearn(count);
  }

  /** What it noticed was the pet after all, so the volume or the room has changed. */
  relearn() {
    this.#echoes = { raw: new Echo(), cleaned: new Echo() };
    this.#hindsight = new Hindsight(this.#standsOut);
  }

  /** @param {import("./shape.js").Shape} shape @param {number} rest How loud it is without the echo. @param {boolean} isClear */
  #isSyllable({ lasts, isSteady }, rest, isClear) {
    const isVoice = lasts && this.#standsOut(rest);
    this.#last = [...this.#last, { isVoice, isClear: isVoice && isClear }].slice(-WORD_FRAMES);
    const filled = this.#last.slice(-SYLLABLE.frames).filter((each) => each.isVoice).length;
    const clear = this.#last.slice(-CLEAR.frames).filter((each) => each.isClear).length;
    return isVoice && isSteady && (filled >= SYLLABLE.filled || clear === CLEAR.frames);
  }
}
