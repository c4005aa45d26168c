// The results pane. It follows each edit, and shows only the answer to the last thing asked.

import { toast } from "./dialogs.js";
import { boxOf, button, byId, faultItem, h, select, tabs } from "./dom.js";
import { showPage } from "./frame.js";
import { Unreached, ask, faultsOf } from "./core.js";
import { Task } from "./task.js";
import { downloadAnswer } from "./transfer.js";

/** @typedef {import("./work.js").Work} Work */

const KINDS = { compare: "Comparison", why: "Why", replay: "Replay", tune: "Tune" };
const TIMES = [
  ["10", "Up to 10 seconds"],
  ["60", "Up to a minute"],
  ["300", "Up to 5 minutes"],
];

export class Results {
  kind = "compare";
  /** What each kind is asked, as it was typed. @type {Record<string, Record<string, string>>} */
  asked = { compare: {}, why: {}, replay: {}, tune: { seconds: "60" } };
  /** @type {Study} */
  answer = {};
  /** @type {Fault[]} */
  faults = [];
  chosen = 0;
  /** What the answer is to, or is to be. */
  #question = "";
  #isCancelled = false;
  #wasUnreached = false;
  /** @type {Task | null} */
  #task = null;
  /** @type {Task | null} */
  #downloading = null;

  /**
   * @param {Work} work
   * @param {{canShow: (fault: Fault) => boolean, show: (fault: Fault) => void, onProposal: () => void, shortcut: (event: KeyboardEvent) => void}} owner
   */
  constructor(work, owner) {
    this.work = work;
    this.owner = owner;
  }

  get proposal() {
    return this.answer.proposals?.[this.chosen];
  }

  close() {
    [this.#task, this.#downloading].forEach((task) => task?.control.abort());
  }

  /** Asks again if the draft or the question has changed. `tune` waits to be asked. */
  follow() {
    const { view, trouble } = this.work;
    this.asked.compare.variant = view?.look.variant ?? "";
    const question = JSON.stringify([view?.stamp, this.kind, this.kind !== "tune" && this.asked[this.kind]]);
    const isBack = this.#wasUnreached && trouble.length === 0 && this.work.queue.length === 0;
    if (!view || (question === this.#question && !isBack)) return;
    this.#task?.control.abort();
    [this.#question, this.#task, this.#isCancelled, this.#wasUnreached, this.faults] = [question, null, false, false, []];
    if (this.kind === "tune") this.answer = {};
    else if (view.faults.length === 0) this.#ask();
  }

  async #ask() {
    const { work, kind } = this;
    const task = new Task(() => work.onChange());
    [this.#task, this.#isCancelled, this.faults] = [task, false, []];
    const study = { kind, ...this.asked[kind], seconds: Number(this.asked.tune.seconds) };
    const outcome = await ask("study", { draft: work.draft, study }, task.watch).catch((/** @type {unknown} */ error) => ({
      error,
    }));
    if (task.isCancelled) return;
    [this.#task, this.chosen, this.answer] = [null, 0, "error" in outcome ? {} : outcome];
    if ("error" in outcome && outcome.error instanceof Unreached) {
      this.#wasUnreached = true;
      return work.do({});
    }
    if ("error" in outcome) this.faults = faultsOf(outcome.error);
    if (this.proposal?.text) this.owner.onProposal();
    work.onChange();
  }

  async #begin() {
    await this.work.settled();
    this.#task?.control.abort();
    this.#ask();
    this.work.onChange();
  }

  #cancel() {
    this.#task?.control.abort();
    [this.#task, this.#isCancelled] = [null, true];
    this.work.onChange();
  }

  /** @param {string} kind */
  choose(kind) {
    if (kind !== this.kind) [this.kind, this.answer] = [kind, {}];
    this.work.onChange();
  }

  /** @param {string} what */
  async download(what) {
    const { work } = this;
    await work.settled();
    this.#downloading?.control.abort();
    const task = (this.#downloading = new Task(() => work.onChange()));
    work.onChange();
    const request = { draft: work.draft, what, variant: work.look.variant };
    await ask("download", request, task.watch).then(downloadAnswer, (error) => task.isCancelled || toast(faultsOf(error)));
    if (this.#downloading === task) this.#downloading = null;
    work.onChange();
  }

  /** @type {(name: string, value: string) => void} */
  #set(name, value) {
    this.asked[this.kind][name] = value;
    this.work.onChange();
  }

  /** @type {(view: View) => Child[]} */
  #controls({ variants: [baseline, ...others], hasCases, faults }) {
    const asked = this.asked[this.kind];
    /** @type {(name: string, label: string, placeholder: string, kind: string, list?: string) => Tag} */
    const box = (name, label, placeholder, kind, list) =>
      h(
        "div",
        { class: `field ${kind}` },
        h(
          "label",
          {},
          h("span", {}, label),
          h("input", {
            "aria-label": label,
            value: asked[name] ?? "",
            placeholder,
            list,
            autocomplete: "off",
            autocapitalize: "off",
            type: name === "trial" ? "number" : "text",
            min: 0,
            onchange: (/** @type {Event} */ event) => this.#set(name, boxOf(event).value),
          }),
        ),
      );
    const proposals = (this.answer.proposals ?? []).map(({ label }, at) => [String(at), `Proposal ${at + 1}: ${label}`]);
    const propose = (/** @type {string} */ at) => {
      this.chosen = Number(at);
      this.work.onChange();
    };
    switch (this.kind) {
      case "why":
        return others.length === 0
          ? []
          : [
              h("span", {}, "Which rules set"),
              select(
                "Variant to explain",
                others.map((own) => [own]),
                others.includes(asked.variant) ? asked.variant : others[0],
                (own) => this.#set("variant", own),
              ),
              h("span", {}, `apart from ${baseline}?`),
              hasCases && box("case", "case", "any", "text"),
            ];
      case "replay":
        return [
          box("trial", "trial", "0", "number"),
          box("condition", "or the first from there where", "a metric, or a condition", "wide", "list-metrics"),
          box("dice", "or your own dice", "4,2,6", "text"),
          hasCases && box("case", "case", "the first", "text"),
        ];
      case "tune":
        return [
          button("Find the fewest changes", () => this.#begin(), { class: "main", disabled: faults.length > 0 }),
          select("Time", TIMES, asked.seconds, (own) => this.#set("seconds", own)),
          proposals.length > 1 && select("Proposal", proposals, String(this.chosen), propose),
        ];
      default:
        return [];
    }
  }

  /** @type {(faults: Fault[]) => Tag} */
  #list(faults) {
    const link = (/** @type {Fault} */ own) =>
      own.place && this.owner.canShow(own) ? button(own.place, () => this.owner.show(own), { class: "link" }) : undefined;
    return h(
      "ul",
      { class: "faults" },
      faults.map((own) => faultItem(own, link(own))),
    );
  }

  /** @param {View} view */
  view(view) {
    const faults = [...view.faults, ...this.faults];
    const warnings = [...new Map([...view.warnings, ...(this.answer.warnings ?? [])].map((own) => [own.cause, own])).values()];
    const page = this.proposal?.page ?? this.answer.page ?? "";
    const isBusy = Boolean(this.#task) || this.work.isBehind;
    const isStale = isBusy || this.#isCancelled || faults.length > 0;
    const downloading = this.#downloading;
    const about =
      "Tune looks for the fewest changes to the table that meet your targets, and shows them in the grid for you to accept or decline.";
    return h(
      "section",
      { class: "pane results", "aria-label": "Results" },
      tabs("results", KINDS, this.kind, (kind) => this.choose(kind)),
      h(
        "div",
        { id: "results", role: "tabpanel", "aria-labelledby": `tab-${this.kind}`, "aria-busy": String(isBusy) },
        h("div", { class: "row controls", key: this.kind }, this.#controls(view)),
        h(
          "div",
          { class: "messages", role: "status" },
          faults.length > 0 && this.#list(faults),
          warnings.length > 0 &&
            h(
              "details",
              {},
              h(
                "summary",
                {},
                warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`,
                h("span", {}, warnings[0].cause.replaceAll("`", "")),
              ),
              this.#list(warnings),
            ),
          this.#isCancelled &&
            h(
              "p",
              { class: "row" },
              page ? "Cancelled. What is below is out of date." : "Cancelled.",
              button("Run again", () => this.#begin()),
            ),
          this.kind === "tune" && !page && !isStale && h("p", { class: "empty" }, about),
        ),
        h("div", {
          id: "frames",
          class: isStale && "stale",
          own: true,
          after: () => showPage(byId("frames"), page, this.owner.shortcut),
        }),
        h(
          "div",
          { class: "tasks" },
          this.#task?.view("Playing", () => this.#cancel()),
          downloading?.view("Making the download", () => downloading.control.abort()),
        ),
      ),
    );
  }
}
