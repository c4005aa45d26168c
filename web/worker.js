// Runs the core. `src/web.rs` is the other side.

/** @type {WebAssembly.Exports & {memory: WebAssembly.Memory, answer: (length: number) => void}} */
let core;
let request = new Uint8Array();

const worker = {
  take: (/** @type {number} */ into) => new Uint8Array(core.memory.buffer).set(request, into >>> 0),
  tell: (/** @type {number} */ text, /** @type {number} */ length) =>
    postMessage({
      line: new TextDecoder().decode(new Uint8Array(core.memory.buffer, text >>> 0, length >>> 0)),
      bytes: core.memory.buffer.byteLength,
    }),
  milliseconds: () => performance.now(),
};

/**
 * The reader of workbooks links in bindings for a clock and for random numbers, which reading never calls.
 * @type {(module: WebAssembly.Module) => WebAssembly.Imports}
 */
function imports(module) {
  const refuse = () => {
    throw new Error("the core has called a binding that it is not given");
  };
  const unbound = new Proxy({}, { get: () => refuse });
  return { ...Object.fromEntries(WebAssembly.Module.imports(module).map((own) => [own.module, unbound])), worker };
}

addEventListener("message", async (/** @type {MessageEvent<{module?: WebAssembly.Module, text: string}>} */ { data }) => {
  try {
    if (data.module)
      core = /** @type {typeof core} */ ((await WebAssembly.instantiate(data.module, imports(data.module))).exports);
    request = new TextEncoder().encode(data.text);
    core.answer(request.length);
  } catch {
    postMessage({ hasFailed: true });
  }
});
