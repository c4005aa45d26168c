// The player's view: a question, one or two plans for it, and their odds.

import { Asking } from "./asking.js";
import { control } from "./controls.js";
import { ask, faultsOf } from "./core.js";
import { toast } from "./dialogs.js";
import { button, h, logo, select } from "./dom.js";
import { host } from "./host.js";
import { brief, faultList, part } from "./odds.js";
import { latest, showRecent } from "./recent.js";
import { share } from "./share.js";
import { pasteTable, transfer } from "./transfer.js";

const PLANS = ["Plan A", "Plan B"];

export class Player {
  showsAll = false;

  /**
   * @param {SetUp} setUp
   * @param {import("./kept.js").Keeper} keeper
   * @param {Router} router
   */
  constructor(setUp, keeper, router) {
    this.keeper = keeper;
    this.router = router;
    this.asking = new Asking(setUp, router);
  }

  close() {
    this.asking.close();
  }

  /** A scenario that came with a link or a copy is opened as a draft, which takes no file's place. */
  async #openInWorkbench() {
    let path = this.asking.setUp.question;
    if (Object.keys(this.asking.borrowed).length > 0) {
      const request = { draft: { path, files: this.asking.odds?.needs }, taken: this.keeper.unsaved() };
      const draft = await ask("adopt", request).catch((error) => toast(faultsOf(error)));
      if (!draft) return;
      this.keeper.begin(draft, false);
      path = draft.path;
    }
    location.href = this.router.link({ open: path });
  }

  #picker() {
    const { games } = this.asking.choices;
    const { question } = this.asking.setUp;
    const game = this.asking.game();
    const option = (/** @type {(typeof games)[0]} */ own) => h("option", { value: own.questions[0].name }, own.title);
    const picker = select(
      "Game",
      game ? [] : [[question, question]],
      game?.questions[0].name ?? question,
      (own) => this.asking.choose(own, latest(own)?.plans),
      { id: "game" },
    );
    for (const label of new Set(games.map((own) => own.group))) {
      const options = games.filter((own) => own.group === label).map(option);
      picker.children.push(...(label ? [h("optgroup", { label }, options)] : options));
    }
    // The questions of one game share its rules.
    const { variants } = this.asking.setUp.plans[0] ?? {};
    /** @type {Texts} */
    const rules = variants ? { variants } : {};
    const segment = (/** @type {Named} */ { name, title }) =>
      button(title, () => name !== question && this.asking.choose(name, latest(name)?.plans ?? [rules]), {
        "aria-pressed": String(name === question),
      });
    return h(
      "div",
      { class: "picker" },
      picker,
      game && game.questions.length > 1 && h("div", { class: "segments" }, game.questions.map(segment)),
    );
  }

  #plans() {
    if (this.asking.setUp.plans.length < 2)
      return h(
        "div",
        { class: "plans" },
        button("Compare with another plan", () => this.asking.setPlans([0, 0]), { class: "link" }),
      );
    const show = (/** @type {number} */ at) => {
      this.asking.plan = at;
      this.router.redraw();
    };
    return h(
      "div",
      { class: "plans both" },
      h(
        "div",
        { class: "segments" },
        PLANS.map((name, at) => button(name, () => show(at), { "aria-pressed": String(at === this.asking.plan) })),
      ),
      button("Drop B", () => this.asking.setPlans([0]), { class: "link" }),
      h("small", {}, this.asking.plan ? "Change what differs in plan B." : "Plan B follows these changes, where it is alike."),
    );
  }

  /** @param {Input[]} inputs */
  #inputs(inputs) {
    const { plans } = this.asking.setUp;
    const faulty = this.asking.odds?.faults.filter((own) => !own.isWarning).flatMap((own) => own.inputs ?? []) ?? [];
    const drawn = (/** @type {Input} */ input) => {
      const { name, isTable } = input;
      const [first] = input.control.lines;
      const classes = [
        faulty.includes(name) && "faulty",
        plans.length > 1 && (plans[0][name] ?? "") !== (plans[1][name] ?? "") && "differs",
        (this.showsAll || input.isSpare) && "helped",
      ]
        .filter(Boolean)
        .join(" ");
      const change = (/** @type {Line[]} */ lines) => {
        // What was chosen for one table does not fit the next.
        const stale = inputs.filter((own) => isTable && own.needs === name && plans[this.asking.plan][own.name]);
        stale.forEach((own) => this.asking.change(own.name, []));
        this.asking.change(name, lines);
      };
      if (!isTable) return control(input, classes, change);
      /** @type {(value: string) => Line[]} */
      const naming = (value) => [
        { ...first, pieces: [{ ...first.pieces[0], kind: "choice", options: this.asking.choices.tables, value }] },
      ];
      const take = async () => {
        const path = await pasteTable(this.asking.choices.tables);
        if (!path) return;
        change(naming(path));
        this.asking.look();
      };
      const paste = h("div", { class: "row" }, button("Paste a table…", take, { class: !first.pieces[0].value && "main" }));
      return control({ ...input, control: { ...input.control, lines: naming(first.pieces[0].value) } }, classes, change, paste);
    };
    // One that has been used stays in sight, though it is emptied again.
    inputs.filter(({ name }) => plans.some((own) => own[name])).forEach(({ name }) => this.asking.wanted.add(name));
    const shown = inputs.filter((own) => this.showsAll || !own.isSpare || this.asking.wanted.has(own.name));
    const group = (/** @type {string | null} */ heading) =>
      h(
        "section",
        { key: heading },
        heading && h("h3", {}, heading),
        h("div", { class: "inputs" }, shown.filter((own) => own.heading === heading).map(drawn)),
      );
    const toggle = () => {
      this.showsAll = !this.showsAll;
      this.router.redraw();
    };
    return [
      h("div", { key: this.asking.setUp.question }, [...new Set(shown.map((own) => own.heading))].map(group)),
      (this.showsAll || shown.length < inputs.length) &&
        button(this.showsAll ? "Fewer settings" : "More settings", toggle, {
          class: "link",
          "aria-expanded": String(this.showsAll),
        }),
    ];
  }

  /** @returns {Child[]} */
  view() {
    const { asking, router } = this;
    const { form, odds } = asking;
    const faults = [...asking.faults, ...(odds?.faults ?? [])];
    const errors = faults.filter((own) => !own.isWarning);
    const stale = (asking.task || asking.isCancelled) && "stale";
    const status = () => [
      asking.task?.view("Playing", () => asking.cancel()),
      asking.isCancelled &&
        h(
          "p",
          { class: "row" },
          "Cancelled.",
          button("Run again", () => asking.follow()),
        ),
    ];
    const borrowed = Object.keys(asking.borrowed).join(", ");
    const header = h(
      "header",
      { class: "bar" },
      h("h1", { class: "home" }, logo("crtlab")),
      button("Recent", () => showRecent(router)),
      button("Share", () => odds && share(asking.setUp, odds), { disabled: !odds || Boolean(stale) }),
    );
    const controls = h(
      "section",
      { id: "controls", tabindex: -1, "aria-label": "The set-up" },
      this.#picker(),
      form?.isScenario &&
        h(
          "p",
          { class: "row" },
          h("small", {}, form.about),
          button("Open in the workbench", () => this.#openInWorkbench(), { class: "link" }),
        ),
      form && this.#plans(),
      h("div", {}, form && this.#inputs(form.fields[asking.plan])),
      button("Start afresh", () => asking.choose(asking.game() ? asking.setUp.question : ""), { class: "link" }),
      h(
        "div",
        { id: "brief", role: "status" },
        h("div", { class: stale }, faultList(errors.slice(0, 1)), odds && brief(odds)),
        h("div", { class: "tasks" }, status()),
      ),
    );
    const answer = h(
      "section",
      { id: "answer", "aria-label": "The odds", "aria-busy": String(Boolean(asking.task) || asking.choices.games.length === 0) },
      h(
        "div",
        { class: stale },
        faultList(faults),
        borrowed && h("p", { class: "notice" }, `From a link or a copy, and not your own: ${borrowed}.`),
        odds?.parts.map(part),
      ),
      h("div", { class: "tasks" }, status()),
    );
    const footer = h(
      "footer",
      {},
      h(
        "p",
        {},
        `Your tables and scenarios stay ${host.isDevice ? "on this device" : "in the workbench's folder"}. Export them, with your recent set-ups, to keep a spare or to move them.`,
      ),
      transfer(() => asking.look()),
      h("a", { href: router.link({ open: "" }) }, "Changing the rules? Open the workbench"),
    );
    return [header, h("main", { class: "player" }, controls, answer, footer)];
  }
}
