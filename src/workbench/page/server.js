// The only way to the core.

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

/** What follows the `#` of the page's address. */
export const address = () => new URLSearchParams(location.hash.slice(1));

/**
 * Aborting `signal` stops the work.
 * @template {keyof Answers} Ask
 * @param {Ask} what
 * @param {object} [request]
 * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} [watch]
 * @returns {Promise<Answers[Ask]>}
 */
export async function ask(what, request = {}, { signal, onProgress } = {}) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(address().get("token") ?? "")}` };
  try {
    const response = await fetch("ask", { method: "POST", headers, body: JSON.stringify({ ask: what, ...request }), signal });
    let answer;
    for await (const line of lines(response)) {
      answer = JSON.parse(line);
      if (answer.progress) onProgress?.(answer.progress);
    }
    if (answer.refused) throw new (response.status === 401 ? Unreached : Refused)(answer.refused);
    if (!answer.progress) return answer;
  } catch (error) {
    if (error instanceof Refused) throw error;
  }
  throw new Unreached([
    { cause: "The workbench has stopped", cure: "Start `crtlab serve` again, and open the address that it prints" },
  ]);
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const whole = piece.value.split("\n");
    whole[0] = rest + whole[0];
    rest = whole.pop() ?? "";
    yield* whole.filter(Boolean);
  }
}
