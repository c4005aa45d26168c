// The core in the page itself, with the browser's storage as its folder. It takes the place of the workbench's `host.js`.

import { isUnkept, recall, remember } from "../src/workbench/page/storage.js";
import { prepare, work } from "./workers.js";

/** One text for all the files, so that a save is all or none. */
const FILES = "crtlab files";

/** Nothing has been drawn yet. */
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const carrier = (/** @type {ParentNode} */ page) => /** @type {HTMLMetaElement} */ (page.querySelector("meta[name=set-up]"));

/** @type {(cause: string, cure: string) => object} */
const refusal = (cause, cure) => ({ refused: [{ cause, cure }] });

const saved = () => Object.entries(JSON.parse(recall(FILES) || "{}"));

/** @type {(writes: [string, string | null][]) => void} */
function write(writes) {
  const files = new Map([...saved(), ...writes]);
  remember(FILES, JSON.stringify(Object.fromEntries([...files].filter(([, text]) => text !== null))));
  // Or else a browser that is short of room may clear it.
  navigator.storage?.persist?.().catch(() => {});
}

/** @type {Host} */
export const host = {
  isDevice: true,
  carried: carrier(document).content,

  files: {
    list: () =>
      saved()
        .map(([path]) => path)
        .sort(),
    remove: (path) => write([[path, null]]),
  },

  copy(link) {
    carrier(pristine).content = link;
    return `<!DOCTYPE html>\n${pristine.outerHTML}`;
  },

  async send(request, { signal, onProgress }) {
    if (!(await prepare().catch(() => null))) {
      return refusal("This browser cannot run crtlab", "Use one from 2024 or later, with WebAssembly allowed");
    }
    const hear = (/** @type {{progress?: Progress, write?: [string, string | null][]}} */ line) => {
      if (line.progress) onProgress?.(line.progress);
      if (line.write?.length) write(line.write);
      return !line.progress && !line.write;
    };
    const answer = await work(() => `${recall(FILES) || "{}"}\n${request}`, hear, signal).catch(() => null);
    return (
      answer ??
      refusal(
        "crtlab could not finish this, most likely because it is too large for this device",
        "Try a smaller one, or use a computer",
      )
    );
  },
};

addEventListener("beforeunload", (event) => isUnkept(FILES) && event.preventDefault());

// A copy stands alone, wherever it is put.
if (location.protocol.startsWith("http") && !host.carried) {
  const link = (/** @type {string} */ rel, /** @type {string} */ href) =>
    Object.assign(document.createElement("link"), { rel, href });
  navigator.serviceWorker?.register("crtlab-offline.js", { scope: location.pathname }).then(
    () => document.head.append(link("manifest", "crtlab.webmanifest"), link("apple-touch-icon", "crtlab-192.png")),
    // The page was put on its host alone, and works without them.
    () => {},
  );
}
