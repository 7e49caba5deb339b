/** A frame of 32 ms as the power of each of its tones. */

import { FRAME_SAMPLES } from "./wav.js";

// From 94 Hz to 7 kHz.
const TONES = Array.from({ length: 221 }, (_, n) => 2 * Math.cos((2 * Math.PI * (n + 3)) / FRAME_SAMPLES));
const WINDOW = Float32Array.from({ length: FRAME_SAMPLES }, (_, n) => Math.sin((Math.PI * n) / FRAME_SAMPLES) ** 2);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, each) => total + each, 0);
/** @param {number} power */
export const flat = (power) => TONES.map(() => power);

/** By Goertzel's method. Together they make the square of the loudness. @param {Float32Array} frame */
export function tonesOf(frame) {
  const tapered = frame.map((sample, n) => sample * WINDOW[n]);
  return TONES.map((tone) => {
    let last = 0;
    let before = 0;
    for (let n = 0; n < FRAME_SAMPLES; n++) {
      const next = tapered[n] + tone * last - before;
      before = last;
      last = next;
    }
    return ((last ** 2 + before ** 2 - tone * last * before) * 16) / (3 * FRAME_SAMPLES ** 2);
  });
}
