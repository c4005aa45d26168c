// A request that can be watched and cancelled.

import { button, h } from "./dom.js";

export class Task {
  control = new AbortController();
  /** @type {Progress | null} */
  progress = null;

  /** @param {() => void} redraw */
  constructor(redraw) {
    const onProgress = (/** @type {Progress} */ progress) => {
      this.progress = progress;
      redraw();
    };
    this.watch = { signal: this.control.signal, onProgress };
  }

  get isCancelled() {
    return this.control.signal.aborted;
  }

  /** @type {(what: string, cancel: () => void) => Tag} */
  view(what, cancel) {
    const { share, words } = this.progress ?? {};
    const bar = h("progress", { key: typeof share, "aria-label": what, ...(typeof share === "number" ? { value: share } : {}) });
    return h("div", { class: "row task" }, bar, h("span", {}, words ?? what), button("Cancel", cancel));
  }
}
