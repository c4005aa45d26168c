// The only way to the core.

import { host } from "./host.js";

/** The core would not do it, and says why. */
export class Refused extends Error {
  /** @param {Fault[]} faults */
  constructor(faults) {
    super(faults[0]?.cause);
    this.faults = faults;
  }
}

/** The request did not reach the core, so it can be sent again. */
export class Unreached extends Refused {}

/** @type {(error: unknown) => Fault[]} */
export function faultsOf(error) {
  if (error instanceof Refused) return error.faults;
  throw error;
}

/**
 * Aborting `signal` stops the work.
 * @template {keyof Answers} Ask
 * @param {Ask} what
 * @param {object} [request]
 * @param {Watch} [watch]
 * @returns {Promise<Answers[Ask]>}
 */
export async function ask(what, request = {}, watch = {}) {
  const answer = await host.send(JSON.stringify({ ask: what, ...request }), watch);
  if (answer.refused) throw new (answer.isUnreached ? Unreached : Refused)(answer.refused);
  return answer;
}
