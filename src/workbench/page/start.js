// The first screen.

import { isConfirmed, readTable, tableBox } from "./dialogs.js";
import { button, byId, faultItem, h, logo } from "./dom.js";
import { host } from "./host.js";
import { transfer } from "./transfer.js";
import { ask, faultsOf } from "./core.js";

const STEPS = [
  ["Bring a table", "Paste a combat results table from your spreadsheet, or open an example."],
  ["Change a cell", "crtlab plays the battle under both tables, and says what your change does."],
  ["Keep what works", "Save it as ordinary files, and download the report and a player aid."],
];

export class Start {
  /** @type {Fault[]} */
  faults = [];

  /**
   * @param {Answers["start"]} overview
   * @param {import("./kept.js").Keeper} keeper
   * @param {Router} owner
   */
  constructor(overview, keeper, owner) {
    this.overview = overview;
    this.keeper = keeper;
    this.owner = owner;
  }

  /**
   * Opens the new draft that `make` gives. It is told which paths have unsaved work.
   * @type {(isTouched: boolean, make: (taken: string[]) => Promise<Draft | undefined>) => Promise<void>}
   */
  async #begin(isTouched, make) {
    try {
      const draft = await make(this.keeper.unsaved());
      if (!draft) return;
      this.keeper.begin(draft, isTouched);
      location.href = this.owner.link({ open: draft.path });
    } catch (error) {
      this.faults = faultsOf(error);
      this.owner.redraw();
      document.querySelector(".faults")?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {File} file */
  drop(file) {
    this.#begin(true, async (taken) => {
      const table = await readTable(file);
      return table && ask("begin", { ...table, taken });
    });
  }

  /** @param {string} path */
  async #discard(path) {
    const body = [h("p", {}, "What has been saved stays as it is.")];
    if (await isConfirmed(`Discard the unsaved work on ${path}?`, body, "Discard")) {
      this.keeper.forget(path);
      this.owner.redraw();
    }
  }

  #ownTable() {
    const { box, chooser, pasted } = tableBox("paste", (file) => this.drop(file));
    // Here a file may be dropped anywhere.
    box.props.ondrop = undefined;
    const read = () => pasted(/** @type {HTMLInputElement} */ (byId("table-name")).value || "my-table");
    return h(
      "section",
      {},
      h("h2", {}, "Your own table"),
      box,
      h(
        "div",
        { class: "row" },
        h("input", { id: "table-name", "aria-label": "A name for it", placeholder: "my-table" }),
        button("Read the table", read, { class: "main" }),
        chooser,
      ),
      h(
        "ul",
        { class: "faults", role: "alert" },
        this.faults.map((own) => faultItem(own)),
      ),
    );
  }

  #inFolder() {
    const { folder, scenarios } = this.overview;
    const unsaved = this.keeper.unsaved();
    const titles = new Map(scenarios.map(({ name, title }) => [name, title]));
    const item = (/** @type {string} */ path) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: this.owner.link({ open: path }) },
          h("b", {}, titles.get(path) || path),
          h("small", {}, [titles.get(path) && path, unsaved.includes(path) && "not saved"].filter(Boolean).join(" · ")),
        ),
        unsaved.includes(path) &&
          button("Discard", () => this.#discard(path), { class: "link", "aria-label": `Discard the unsaved work on ${path}` }),
      );
    const paths = [...new Set([...unsaved, ...titles.keys()])];
    return h(
      "section",
      {},
      h("h2", {}, host.isDevice ? "On this device" : "In this folder"),
      h("p", { class: "path" }, folder),
      paths.length > 0
        ? h("ul", { class: "files" }, paths.map(item))
        : h("p", { class: "empty" }, "No scenarios yet. What you save will be listed here."),
      transfer(this.owner.reload),
    );
  }

  /** @returns {Child[]} */
  view() {
    const { examples } = this.overview;
    const open = (/** @type {string} */ name) => () => this.#begin(false, (taken) => ask("example", { name, taken }));
    const example = (/** @type {Named} */ { name, title }) =>
      h("li", {}, h("button", { type: "button", onclick: open(name), "data-example": name }, title));
    const games = [...new Set(examples.map((own) => own.game))];
    const ofGame = (/** @type {string} */ game) =>
      h("div", {}, h("h3", {}, game), h("ul", {}, examples.filter((own) => own.game === game).map(example)));
    return [
      h(
        "main",
        { class: "start" },
        h("p", { class: "home" }, logo("crtlab workbench")),
        h("h1", {}, "Change a cell, and see what it does to your wargame"),
        h(
          "ol",
          { class: "steps" },
          STEPS.map(([title, words]) => h("li", {}, h("b", {}, title), words)),
        ),
        h(
          "p",
          { class: "row" },
          button(`Try it on ${examples[0].title}`, open(examples[0].name), { class: "main large" }),
          h("a", { class: "button large", href: this.owner.link({ play: "" }) }, "Playing? Get your odds"),
        ),
        h("div", { class: "halves" }, this.#ownTable(), this.#inFolder()),
        h(
          "section",
          {},
          h("h2", {}, "Examples"),
          h("p", {}, "Where a game's printed tables are not available, ours are made up, and are marked as stand-ins."),
          h("div", { class: "examples" }, games.map(ofGame)),
        ),
      ),
    ];
  }
}
