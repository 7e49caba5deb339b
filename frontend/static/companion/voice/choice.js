/** The user's voice settings. Saving them brings every page a new snapshot. */

import { get } from "../lib/api.js";
import { on } from "../lib/live.js";

/** @typedef {import("../lib/contracts.js").Voice} Choice */
/** @typedef {Choice["speaks"]} Way */

/** @type {Choice} */
const OFF = { speaks: "off", listens: "off", closes_after: 120, server: "" };

/** One failed request must not silence the pet. @param {Choice | Promise<Choice>} known */
const load = (known) => get("voice").catch(() => known);

export let choice = load(OFF);
on("snapshot", () => (choice = load(choice)));

/** @param {(choice: Choice) => void} listener */
export function watchChoice(listener) {
  choice.then(listener);
  on("snapshot", () => choice.then(listener));
}
