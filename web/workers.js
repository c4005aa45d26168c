// The workers that run the core, so that the page stays free. Work is cancelled by ending its worker.

import startBrotli, { decompress } from "brotli-dec-wasm/web";
/** The text of `worker.js`, which `pack.cjs` puts here. */
import source from "worker-source";

/** At work at once. Any other request waits. */
const MOST = 3;
/** Work that was cancelled has this long to end by itself, since a new worker is slow at first. */
const GRACE = 250;
/** A worker never gives memory back, so one that has taken more is not used again. */
const BYTES = 96 << 20;

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
/** @type {Worker[]} */
const idle = [];
/** @type {(() => void)[]} */
const waiting = [];
let working = 0;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {string} id */
function bytesOf(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** With gzip, which every browser unpacks by itself, the page would be a fifth larger. */
async function compile() {
  await startBrotli({ module_or_path: bytesOf("brotli") });
  return WebAssembly.compile(/** @type {BufferSource} */ (decompress(bytesOf("core"))));
}

/** It fails in a browser that cannot run the core. */
export const prepare = () => (compiled ??= compile());

/**
 * Gives the core's answer, or nothing if it failed or was cancelled. `hear` is given each line before that,
 * and tells whether it is the answer. `text` is asked for once there is a worker.
 * @type {(text: () => string, hear: (line: any) => boolean, signal?: AbortSignal) => Promise<any>}
 */
export async function work(text, hear, signal) {
  const module = await prepare();
  if (working < MOST) working += 1;
  else await new Promise((resolve) => waiting.push(() => resolve(undefined)));
  try {
    if (signal?.aborted) return undefined;
    const old = idle.pop();
    const worker = old ?? new Worker(script);
    worker.postMessage({ module: old ? undefined : module, text: text() });
    const { answer, bytes = Infinity } = await outcome(worker, hear, signal);
    if (bytes <= BYTES) idle.push(worker);
    else worker.terminate();
    return answer;
  } finally {
    const next = waiting.shift();
    if (next) next();
    else working -= 1;
  }
}

/** @type {(worker: Worker, hear: (line: any) => boolean, signal?: AbortSignal) => Promise<{answer?: object, bytes?: number}>} */
function outcome(worker, hear, signal) {
  return new Promise((resolve) => {
    signal?.addEventListener("abort", () => setTimeout(() => resolve({}), GRACE));
    worker.onerror = worker.onmessageerror = () => resolve({});
    worker.onmessage = ({ data }) => {
      if (data.hasFailed) return resolve({});
      const answer = JSON.parse(data.line);
      if (hear(answer)) resolve({ answer, bytes: data.bytes });
    };
  });
}
