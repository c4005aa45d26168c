// The open scenario: its files, the steps that wait for the core, and what can be undone.

import { toast } from "./dialogs.js";
import { isChange } from "./kept.js";
import { Unreached, ask, faultsOf } from "./core.js";

/** @typedef {Draft & {look: Look}} Moment */

const TYPING_PAUSE = 220;
const UNDO_PAUSE = 3000;
const RETRY = 2000;
const MOMENTS = 200;

export class Work {
  /** @type {View | null} */
  view = null;
  /** Why steps are waiting, or why there is no view. @type {Fault[]} */
  trouble = [];
  /** @type {{past: Moment[], future: Moment[]}} */
  history = { past: [], future: [] };
  /** Each file as it was last seen in the folder. @type {Record<string, OnDisk>} */
  disk = {};
  /** Every file's text, changed or not. @type {Texts} */
  files = {};
  /** @type {Look} */
  look = {};
  /** @type {Step[]} */
  queue = [];
  path = "";
  isTouched = false;
  onChange = () => {};
  #isClosed = false;
  #timer = 0;
  #lastKept = "";
  #lastTyping = { key: "", time: 0 };
  /** @type {Promise<void> | null} */
  #running = null;

  /**
   * @param {import("./kept.js").Keeper} keeper
   * @param {Kept} kept
   */
  constructor(keeper, kept) {
    this.keeper = keeper;
    this.#restore(kept);
  }

  /** @param {Kept} kept */
  #restore({ path, files, seen, queue, look, isTouched }) {
    Object.assign(this, { path, files, look, isTouched, queue: [...queue], history: { past: [], future: [] } });
    this.disk = Object.fromEntries(Object.entries(seen).map(([name, digest]) => [name, { digest, text: null }]));
  }

  /**
   * Takes what another tab has made of the same scenario, once both are at rest.
   * @param {Kept} kept
   */
  follow(kept) {
    const content = (/** @type {Draft & {seen: Texts}} */ { files, seen }) =>
      JSON.stringify([files, seen].map((own) => Object.entries(own).sort()));
    if (kept.queue.length > 0 || this.isBehind || content(kept) === content({ ...this.draft, seen: this.seen })) return;
    this.#restore({ ...kept, look: this.look });
    this.do({});
  }

  close() {
    this.#isClosed = true;
    this.onChange = () => {};
  }

  /** @type {(files: Texts) => Texts} */
  changed(files) {
    return Object.fromEntries(Object.entries(files).filter(([name, text]) => text !== this.disk[name]?.text));
  }

  /** @returns {Draft} */
  get draft() {
    return { path: this.path, files: this.changed(this.files) };
  }

  /** @returns {Texts} */
  get seen() {
    return Object.fromEntries(Object.entries(this.disk).map(([name, { digest }]) => [name, digest]));
  }

  get isBehind() {
    return this.queue.some(isChange);
  }

  get isSaved() {
    return !this.isBehind && Object.keys(this.draft.files).length === 0;
  }

  /**
   * The step with this key that the core has not yet answered.
   * @param {string} key
   */
  waiting(key) {
    return this.queue.findLast((step) => step.key === key);
  }

  /**
   * Steps are done in order. A piece of typing waits for a pause.
   * @type {(step: Step, isTyping?: boolean) => void}
   */
  do(step, isTyping = false) {
    const isUnderWay = this.#running && this.queue.length === 1;
    if (isTyping && !isUnderWay && this.queue.at(-1)?.key === step.key) this.queue.pop();
    this.queue.push(step);
    this.isTouched ||= isChange(step);
    this.keep();
    this.#resume(isTyping ? TYPING_PAUSE : 0);
    this.onChange();
  }

  /** Once no step is left, or none can be sent. */
  settled() {
    clearTimeout(this.#timer);
    return (this.#running ??= this.#run().finally(() => (this.#running = null)));
  }

  /** @param {number} delay */
  #resume(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.settled(), delay);
  }

  keep() {
    const { seen, look, isTouched } = this;
    const kept = { ...this.draft, seen, look, isTouched, queue: this.queue.filter((step) => isChange(step) || step.look) };
    const text = JSON.stringify(kept);
    if (text !== this.#lastKept) this.keeper.put(kept);
    this.#lastKept = text;
  }

  async #run() {
    while (this.queue.length > 0 && !this.#isClosed) {
      const step = this.queue[0];
      try {
        await this.#take(step);
        this.trouble = [];
      } catch (error) {
        const faults = faultsOf(error);
        this.trouble = error instanceof Unreached || !this.view ? faults : [];
        if (error instanceof Unreached) {
          this.#resume(RETRY);
          return this.onChange();
        }
        if (this.view) toast(faults);
      }
      if (this.#isClosed) return;
      this.queue = this.queue.filter((own) => own !== step);
      this.keep();
      this.onChange();
    }
  }

  /** @param {Step} step */
  async #take(step) {
    const before = { path: this.path, files: this.files, look: this.look };
    const from = step.travel ? this.history[step.travel].at(-1) : before;
    if (!from) return;
    const files = { ...from.files, ...step.texts };
    const draft = { path: from.path, files: this.changed(files) };
    const view = await ask("view", { draft, look: { ...from.look, ...step.look }, edit: step.edit });
    if (this.#isClosed || !this.queue.includes(step)) return;
    if (view.draft.path !== this.path) this.keeper.forget(this.path);

    const unchanged = Object.entries(files).filter(([name]) => !(name in draft.files));
    Object.assign(this, { view, path: view.draft.path, look: view.look, files: Object.fromEntries(unchanged) });
    const hasMoved = this.#hear(view.read);
    Object.assign(this.files, view.draft.files);

    // Going back past a change made elsewhere would undo that unasked.
    if (hasMoved || this.path !== before.path) this.history = { past: [], future: [] };
    else if (step.travel) this.#travel(step.travel, before);
    else if (isChange(step)) this.#remember(step, before);
    else this.#lastTyping.key = "";
  }

  /**
   * Takes in the files that the core has read, and tells whether any had changed in the folder.
   * @param {Record<string, OnDisk>} read
   */
  #hear(read) {
    // What is being typed began from the file as it was.
    const isTyped = (/** @type {string} */ name) => this.queue.slice(1).some((step) => step.texts && name in step.texts);
    const heard = Object.entries(read).filter(([name]) => !isTyped(name) || !this.disk[name]);
    const hasMoved = heard.some(([name, file]) => this.disk[name] && this.disk[name].digest !== file.digest);
    for (const [name, file] of heard) {
      this.disk[name] = file;
      if (file.text !== null) this.files[name] = file.text;
    }
    return hasMoved;
  }

  /** @type {(to: "past" | "future", before: Moment) => void} */
  #travel(to, before) {
    this.history[to].pop();
    this.history[to === "past" ? "future" : "past"].push(before);
    this.#lastTyping.key = "";
  }

  /** @type {(step: Step, before: Moment) => void} */
  #remember({ key = "" }, before) {
    if (Object.entries(this.files).every(([name, text]) => text === (before.files[name] ?? this.disk[name]?.text))) return;
    const goesOn = key && key === this.#lastTyping.key && Date.now() - this.#lastTyping.time < UNDO_PAUSE;
    this.#lastTyping = { key, time: Date.now() };
    this.history = { past: [...this.history.past, ...(goesOn ? [] : [before])].slice(-MOMENTS), future: [] };
  }
}
