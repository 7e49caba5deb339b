/** Tells a voice from a key's click by how its loudness runs within frames of 32 ms. */

import { loudness } from "./wav.js";

// A voice keeps this share of the loudness that it has reached, and a click dies away.
const LASTING = 0.7;
// Where the halves of a frame that are compared begin. A shorter part can fall between two pulses of a deep voice.
const HALVES = [0, 0.25, 0.5];

/**
 * @typedef {object} Shape
 * @property {number} level
 * @property {boolean} lasts It may begin within the frame, but does not fade.
 * @property {boolean} isSteady It neither begins nor fades.
 */

/** @param {Float32Array} frame @returns {Shape} */
export function shapeOf(frame) {
  const levels = HALVES.map((from) => loudness(frame.subarray(from * frame.length, (from + 0.5) * frame.length)));
  return {
    level: loudness(frame),
    lasts: levels.every((level, n) => level > LASTING * Math.max(...levels.slice(0, n + 1))),
    isSteady: Math.min(...levels) > LASTING * Math.max(...levels),
  };
}
