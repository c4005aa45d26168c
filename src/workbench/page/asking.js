// A player's set-up as he changes it, and the core's answer to the last change.

import { lineText } from "./controls.js";
import { ask, faultsOf } from "./core.js";
import { addRecent } from "./recent.js";
import { carried, toLink } from "./setup.js";
import { Task } from "./task.js";

export class Asking {
  /** @type {Answers["games"]} */
  choices = { games: [], tables: [] };
  /** @type {Answers["controls"] | null} */
  form = null;
  /** @type {Answers["odds"] | null} */
  odds = null;
  /** Why there is no answer at all. @type {Fault[]} */
  faults = [];
  /** The one whose controls are shown. */
  plan = 0;
  /** Spare inputs that a fault has spoken of. @type {Set<string>} */
  wanted = new Set();
  /** @type {Task | null} */
  task = null;
  isCancelled = false;
  #isClosed = false;

  /**
   * @param {SetUp} setUp
   * @param {Router} router
   */
  constructor(setUp, router) {
    this.setUp = setUp;
    this.router = router;
    /** An example that has only been looked at is not a recent set-up. */
    this.isOwn = setUp.plans.some((own) => Object.keys(own).length > 0);
    this.look();
  }

  close() {
    this.#isClosed = true;
    this.task?.control.abort();
  }

  /** Those that lie over the folder's. */
  get #files() {
    return { ...carried.files, ...this.setUp.files };
  }

  /** Those of them that the odds rest on. */
  get borrowed() {
    const read = { ...this.odds?.needs, ...this.odds?.tables };
    return Object.fromEntries(Object.entries(this.#files).filter(([name]) => Object.hasOwn(read, name)));
  }

  /** At what the folder has now. */
  async look() {
    this.follow();
    this.choices = await ask("games", { files: this.#files }).catch(() => this.choices);
    this.router.redraw();
  }

  async follow() {
    if (this.setUp.isCut)
      this.faults = [{ cause: "This link has been cut short, or changed", cure: "Ask for it again, or for a copy of the page" }];
    if (this.#isClosed || this.setUp.isCut) return;
    const { redraw, link } = this.router;
    this.task?.control.abort();
    const task = (this.task = new Task(redraw));
    const request = { ...this.setUp, files: this.#files };
    this.isCancelled = false;
    redraw();
    try {
      const form = await ask("controls", request, task.watch);
      if (task.isCancelled) return;
      [this.form, this.setUp] = [form, { ...this.setUp, question: form.question, plans: form.plans }];
      showAddress(link(toLink(this.setUp)));
      redraw();
      const odds = await ask("odds", request, task.watch);
      if (task.isCancelled) return;
      [this.odds, this.faults] = [odds, []];
      odds.faults.flatMap((own) => own.inputs ?? []).forEach((name) => this.wanted.add(name));
      const [title] = odds.parts;
      if (this.isOwn && title?.kind === "title") addRecent({ ...this.setUp, files: this.borrowed }, title.text);
    } catch (error) {
      if (task.isCancelled) return;
      [this.odds, this.faults] = [null, faultsOf(error)];
    }
    this.task = null;
    redraw();
  }

  cancel() {
    this.task?.control.abort();
    [this.task, this.isCancelled] = [null, true];
    this.router.redraw();
  }

  /** @type {(question: string, plans?: Texts[]) => void} */
  choose(question, plans = []) {
    this.setUp = { question, plans, files: this.setUp.files };
    [this.form, this.odds, this.faults, this.plan, this.isOwn, this.wanted] = [null, null, [], 0, false, new Set()];
    this.follow();
  }

  /**
   * What is changed in plan A is changed in plan B too, where the two were alike.
   * @type {(name: string, lines: Line[]) => void}
   */
  change(name, lines) {
    const [own, other] = (this.form?.fields ?? [])
      .slice(this.plan)
      .map((all) => all.find((input) => input.name === name)?.control);
    if (!own) return;
    const [old, same] = [own.lines.map(lineText), lines.length === own.lines.length];
    const changed = same ? lines.filter((line, at) => lineText(line) !== old[at]) : [];
    if (other && other.lines.map(lineText).join() === old.join()) other.lines = lines;
    else if (other && changed.length === 1)
      other.lines = other.lines.map((line) => (lineText(line) === old[lines.indexOf(changed[0])] ? changed[0] : line));
    own.lines = lines;
    [own, other].forEach(
      (control, at) => control && (this.setUp.plans[this.plan + at][name] = control.lines.map(lineText).join()),
    );
    this.isOwn = true;
    this.follow();
  }

  /** @param {number[]} kept Which plan each of the new ones is. */
  setPlans(kept) {
    const { form, setUp } = this;
    setUp.plans = kept.map((at) => ({ ...setUp.plans[at] }));
    if (form) form.fields = kept.map((at) => structuredClone(form.fields[at]));
    this.plan = kept.length - 1;
    this.follow();
  }

  game() {
    return this.choices.games.find((own) => own.questions.some(({ name }) => name === this.setUp.question));
  }
}

/** @param {string} link */
function showAddress(link) {
  try {
    history.replaceState(null, "", link);
  } catch {
    // Safari allows only so many changes in a while. The next one puts it right.
  }
}
