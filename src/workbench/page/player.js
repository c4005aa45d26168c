// The player's view: a question, one or two plans for it, and their odds.

import { control, lineText } from "./controls.js";
import { ask, faultsOf } from "./core.js";
import { dialog, tableBox, toast } from "./dialogs.js";
import { button, byId, h, logo, select } from "./dom.js";
import { host } from "./host.js";
import { brief, faultList, part } from "./odds.js";
import { addRecent, carried, fromLink, latest, recent, setRecent, toLink } from "./setup.js";
import { share } from "./share.js";
import { Task } from "./task.js";
import { bringIn, transfer } from "./transfer.js";

const PLANS = ["Plan A", "Plan B"];

export class Player {
  /** @type {Answers["games"]} */
  choices = { games: [], tables: [] };
  /** @type {Answers["controls"] | null} */
  form = null;
  /** @type {Answers["odds"] | null} */
  odds = null;
  /** Why there is no answer at all. @type {Fault[]} */
  faults = [];
  plan = 0;
  showsAll = false;
  /** Spare inputs that a fault has spoken of. @type {Set<string>} */
  #wanted = new Set();
  /** @type {Task | null} */
  #task = null;
  #isCancelled = false;
  #isClosed = false;
  /** What was pasted, until it has been kept. */
  #pasted = "";

  /**
   * @param {SetUp} setUp
   * @param {import("./kept.js").Keeper} keeper
   * @param {Router} router
   */
  constructor(setUp, keeper, router) {
    this.setUp = setUp;
    this.keeper = keeper;
    this.router = router;
    /** An example that has only been looked at is not a recent set-up. */
    this.isOwn = setUp.plans.some((own) => Object.keys(own).length > 0);
    this.#look();
  }

  close() {
    this.#isClosed = true;
    this.#task?.control.abort();
  }

  /** Those that lie over the folder's. */
  get #files() {
    return { ...carried.files, ...this.setUp.files };
  }

  /** Those of them that the odds rest on. */
  get #borrowed() {
    const read = { ...this.odds?.needs, ...this.odds?.tables };
    return Object.fromEntries(Object.entries(this.#files).filter(([name]) => Object.hasOwn(read, name)));
  }

  /** At what the folder has now. */
  async #look() {
    this.#follow();
    this.choices = await ask("games", { files: this.#files }).catch(() => this.choices);
    this.router.redraw();
  }

  async #follow() {
    if (this.setUp.isCut)
      this.faults = [{ cause: "This link has been cut short, or changed", cure: "Ask for it again, or for a copy of the page" }];
    if (this.#isClosed || this.setUp.isCut) return;
    const { redraw, link } = this.router;
    this.#task?.control.abort();
    const task = (this.#task = new Task(redraw));
    const request = { ...this.setUp, files: this.#files };
    this.#isCancelled = false;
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
      odds.faults.flatMap((own) => own.inputs ?? []).forEach((name) => this.#wanted.add(name));
      const [title] = odds.parts;
      if (this.isOwn && title?.kind === "title") addRecent({ ...this.setUp, files: this.#borrowed }, title.text);
    } catch (error) {
      if (task.isCancelled) return;
      [this.odds, this.faults] = [null, faultsOf(error)];
    }
    this.#task = null;
    redraw();
  }

  #cancel() {
    this.#task?.control.abort();
    [this.#task, this.#isCancelled] = [null, true];
    this.router.redraw();
  }

  /** @type {(question: string, plans?: Texts[]) => void} */
  #choose(question, plans = []) {
    this.setUp = { question, plans, files: this.setUp.files };
    [this.form, this.odds, this.faults, this.plan, this.isOwn, this.#wanted] = [null, null, [], 0, false, new Set()];
    this.#follow();
  }

  /**
   * What is changed in plan A is changed in plan B too, where the two were alike.
   * @type {(name: string, lines: Line[]) => void}
   */
  #change(name, lines) {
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
    this.#follow();
  }

  /** @param {number[]} kept Which plan each of the new ones is. */
  #setPlans(kept) {
    const { form, setUp } = this;
    setUp.plans = kept.map((at) => ({ ...setUp.plans[at] }));
    if (form) form.fields = kept.map((at) => structuredClone(form.fields[at]));
    this.plan = kept.length - 1;
    this.#follow();
  }

  /** @param {(path: string) => void} use */
  async #paste(use) {
    /** @type {File | undefined} */
    const file = await dialog("Your game's table", (answer) => {
      const { box, chooser, pasted } = tableBox("paste", answer);
      const { tables } = this.choices;
      const free = ["my-table", ...tables.map((_, at) => `my-table-${at + 2}`)].find((own) => !tables.includes(`${own}.csv`));
      const typed = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id)).value;
      const keep = () => {
        this.#pasted = typed("paste");
        pasted(`${typed("table-name") || free}.csv`);
      };
      const name = h("input", { id: "table-name", "aria-label": "A name for it", placeholder: free });
      box.props.value = this.#pasted;
      return { body: [box, name], buttons: [chooser, button("Keep it", keep, { class: "main" })] };
    });
    const [path] = Object.keys((file && (await bringIn(file))?.files) ?? {});
    if (!path) return;
    this.#pasted = "";
    use(path);
    this.#look();
  }

  /** A scenario that came with a link or a copy is opened as a draft, which takes no file's place. */
  async #openInWorkbench() {
    let path = this.setUp.question;
    if (Object.keys(this.#borrowed).length > 0) {
      const request = { draft: { path, files: this.odds?.needs }, taken: this.keeper.unsaved() };
      const draft = await ask("adopt", request).catch((error) => toast(faultsOf(error)));
      if (!draft) return;
      this.keeper.begin(draft, false);
      path = draft.path;
    }
    location.href = this.router.link({ open: path });
  }

  #showRecent() {
    dialog("Recent set-ups", (close) => {
      const item = (/** @type {string} */ link) => {
        const words = new URLSearchParams(link);
        const setUp = fromLink(words);
        const about = [
          setUp.plans.length > 1 && "two plans",
          ...Object.entries(setUp.plans[0]).map(([name, text]) => text && `${name.replaceAll("_", " ")} ${text}`),
        ]
          .filter(Boolean)
          .join(" · ");
        return h(
          "li",
          {},
          h(
            "a",
            { href: this.router.link(toLink(setUp)), onclick: () => close(true) },
            h("b", {}, words.get("title") ?? setUp.question),
            h("small", {}, about),
          ),
        );
      };
      const all = recent();
      return {
        body: [
          all.length > 0 ? h("ul", { class: "files" }, all.map(item)) : h("p", {}, "None yet. Each that you set is kept here."),
        ],
        buttons: [all.length > 0 && button("Forget them all", () => close(setRecent([])))],
        leave: "Close",
      };
    });
  }

  #game() {
    return this.choices.games.find((own) => own.questions.some(({ name }) => name === this.setUp.question));
  }

  #picker() {
    const { games } = this.choices;
    const { question } = this.setUp;
    const game = this.#game();
    const option = (/** @type {(typeof games)[0]} */ own) => h("option", { value: own.questions[0].name }, own.title);
    const picker = select(
      "Game",
      game ? [] : [[question, question]],
      game?.questions[0].name ?? question,
      (own) => this.#choose(own, latest(own)?.plans),
      { id: "game" },
    );
    for (const label of new Set(games.map((own) => own.group))) {
      const options = games.filter((own) => own.group === label).map(option);
      picker.children.push(...(label ? [h("optgroup", { label }, options)] : options));
    }
    // The questions of one game share its rules.
    const { variants } = this.setUp.plans[0] ?? {};
    /** @type {Texts} */
    const rules = variants ? { variants } : {};
    const segment = (/** @type {Named} */ { name, title }) =>
      button(title, () => name !== question && this.#choose(name, latest(name)?.plans ?? [rules]), {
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
    if (this.setUp.plans.length < 2)
      return h(
        "div",
        { class: "plans" },
        button("Compare with another plan", () => this.#setPlans([0, 0]), { class: "link" }),
      );
    const show = (/** @type {number} */ at) => {
      this.plan = at;
      this.router.redraw();
    };
    return h(
      "div",
      { class: "plans both" },
      h(
        "div",
        { class: "segments" },
        PLANS.map((name, at) => button(name, () => show(at), { "aria-pressed": String(at === this.plan) })),
      ),
      button("Drop B", () => this.#setPlans([0]), { class: "link" }),
      h("small", {}, this.plan ? "Change what differs in plan B." : "Plan B follows these changes, where it is alike."),
    );
  }

  /** @param {Input[]} inputs */
  #inputs(inputs) {
    const { plans } = this.setUp;
    const faulty = this.odds?.faults.filter((own) => !own.isWarning).flatMap((own) => own.inputs ?? []) ?? [];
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
        const stale = inputs.filter((own) => isTable && own.needs === name && plans[this.plan][own.name]);
        stale.forEach((own) => this.#change(own.name, []));
        this.#change(name, lines);
      };
      if (!isTable) return control(input, classes, change);
      /** @type {(value: string) => Line[]} */
      const naming = (value) => [
        { ...first, pieces: [{ ...first.pieces[0], kind: "choice", options: this.choices.tables, value }] },
      ];
      const paste = h(
        "div",
        { class: "row" },
        button("Paste a table…", () => this.#paste((path) => change(naming(path))), { class: !first.pieces[0].value && "main" }),
      );
      return control({ ...input, control: { ...input.control, lines: naming(first.pieces[0].value) } }, classes, change, paste);
    };
    // One that has been used stays in sight, though it is emptied again.
    inputs.filter(({ name }) => plans.some((own) => own[name])).forEach(({ name }) => this.#wanted.add(name));
    const shown = inputs.filter((own) => this.showsAll || !own.isSpare || this.#wanted.has(own.name));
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
      h("div", { key: this.setUp.question }, [...new Set(shown.map((own) => own.heading))].map(group)),
      (this.showsAll || shown.length < inputs.length) &&
        button(this.showsAll ? "Fewer settings" : "More settings", toggle, {
          class: "link",
          "aria-expanded": String(this.showsAll),
        }),
    ];
  }

  /** @returns {Child[]} */
  view() {
    const { form, odds, router } = this;
    const faults = [...this.faults, ...(odds?.faults ?? [])];
    const errors = faults.filter((own) => !own.isWarning);
    const stale = (this.#task || this.#isCancelled) && "stale";
    const status = () => [
      this.#task?.view("Playing", () => this.#cancel()),
      this.#isCancelled &&
        h(
          "p",
          { class: "row" },
          "Cancelled.",
          button("Run again", () => this.#follow()),
        ),
    ];
    const borrowed = Object.keys(this.#borrowed).join(", ");
    const header = h(
      "header",
      { class: "bar" },
      h("h1", { class: "home" }, logo("crtlab")),
      button("Recent", () => this.#showRecent()),
      button("Share", () => odds && share(this.setUp, odds), { disabled: !odds || Boolean(stale) }),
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
      h("div", {}, form && this.#inputs(form.fields[this.plan])),
      button("Start afresh", () => this.#choose(this.#game() ? this.setUp.question : ""), { class: "link" }),
      h(
        "div",
        { id: "brief", role: "status" },
        h("div", { class: stale }, faultList(errors.slice(0, 1)), odds && brief(odds)),
        h("div", { class: "tasks" }, status()),
      ),
    );
    const answer = h(
      "section",
      { id: "answer", "aria-label": "The odds", "aria-busy": String(Boolean(this.#task) || this.choices.games.length === 0) },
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
      transfer(() => this.#look()),
      h("a", { href: router.link({ open: "" }) }, "Changing the rules? Open the workbench"),
    );
    return [header, h("main", { class: "player" }, controls, answer, footer)];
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
