// Unsaved work, kept twice. The browser's copy outlasts a stopped server, and the folder's another browser or port.

import { ask, faultsOf } from "./core.js";
import { host } from "./host.js";
import { stored } from "./storage.js";

/** @type {(step: Step) => boolean} */
export const isChange = (step) => Boolean(step.edit || step.texts || step.travel);

/** @type {(work: Kept) => boolean} */
export const isUnsaved = (work) => work.queue.some(isChange) || (work.isTouched && Object.keys(work.files).length > 0);

export class Keeper {
  /** Requests to the folder go one by one, so that the last one wins. */
  #sending = Promise.resolve();
  /** Neither the browser nor the folder took the last change. */
  hasFailed = false;
  /** What this page last had of each, since a browser may have no storage. @type {Map<string, Kept>} */
  #latest = new Map();

  /**
   * @param {string} folder
   * @param {Kept[]} inFolder
   */
  constructor(folder, inFolder) {
    this.folder = folder;
    this.prefix = `crtlab ${JSON.stringify(folder)} `;
    this.inFolder = new Map(inFolder.filter(isKept).map((work) => [work.path, work]));
  }

  /** @returns {Kept[]} The newer copy of each. */
  all() {
    const all = new Map(this.inFolder);
    const inBrowser = (stored((storage) => Object.entries(storage)) ?? []).map(([key, text]) => this.read(key, text));
    for (const work of [...inBrowser, ...this.#latest.values()]) {
      if (work && (work.time ?? 0) >= (all.get(work.path)?.time ?? 0)) all.set(work.path, work);
    }
    return [...all.values()];
  }

  /** The paths of those that differ from the folder's. */
  unsaved() {
    return this.all()
      .filter(isUnsaved)
      .map((own) => own.path);
  }

  /** @type {(draft: Draft, isTouched: boolean) => void} */
  begin(draft, isTouched) {
    this.put({ ...draft, seen: {}, queue: [], look: {}, isTouched });
  }

  /** @param {string} path */
  find(path) {
    return this.all().find((own) => own.path === path);
  }

  /** @type {(key: string | null, text: string | null) => Kept | undefined} */
  read(key, text) {
    const work = key?.startsWith(this.prefix) && stored(() => JSON.parse(text ?? ""));
    return isKept(work) ? work : undefined;
  }

  /** @param {Kept} work */
  put(work) {
    work = { ...work, time: Date.now() };
    this.#latest.set(work.path, work);
    const isStored = stored((storage) => (storage.setItem(this.prefix + work.path, JSON.stringify(work)), true));
    // Typing passes through here at each key. The folder hears of it once it has been answered.
    if (work.queue.length === 0) this.#send(work.path, isUnsaved(work) ? work : null, Boolean(isStored));
    if (isStored) this.hasFailed = false;
  }

  /** @param {string} path */
  forget(path) {
    this.#latest.delete(path);
    stored((storage) => storage.removeItem(this.prefix + path));
    this.#send(path, null, true);
  }

  /** @type {(path: string, work: Kept | null, isStored: boolean) => void} */
  #send(path, work, isStored) {
    if (work) this.inFolder.set(path, work);
    else if (!this.inFolder.delete(path)) return;
    this.#sending = this.#sending.then(async () => {
      // On a device the folder is the same storage again.
      const isUnsent = host.isDevice || (await ask("keep", { path, work }).then(() => null, faultsOf));
      this.hasFailed = Boolean(isUnsent && !isStored);
    });
  }
}

/** @type {(work: any) => boolean} */
const isKept = (work) =>
  typeof work?.path === "string" && Array.isArray(work.queue) && Boolean(work.files && work.seen && work.look);
