// The Table tab: which table, its grid, and its legend.

import { askForTable, dialog } from "./dialogs.js";
import { button, h, select, withCode, standInMark } from "./dom.js";
import { card } from "./forms.js";
import { Grid, table } from "./grid.js";

/** @typedef {import("./work.js").Work} Work */

export class TableTab {
  /** Stays in view, dimmed, while a fault hides the table. @type {Sheet | null} */
  #last = null;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    this.grid = new Grid({ type: (cells) => this.#type(cells), redraw: () => work.onChange() });
  }

  /** @param {Typing[]} cells */
  #type(cells) {
    const filled = this.grid.lines
      .slice(1)
      .flatMap((line) => line.slice(1))
      .filter((own) => own.text);
    this.#change({ kind: "cells", cells });
    if (cells.filter(([, , text]) => text).length >= filled.length) this.#askIfPrinted();
  }

  /** Only its owner knows whether a stand-in has become the printed table. */
  async #askIfPrinted() {
    await this.work.settled();
    const sheet = this.work.view?.tables?.sheet;
    if (!sheet?.isMarked) return;
    const left = sheet.lines.flat().filter((own) => own.isMadeUp).length;
    const count = left > 0 && `Cells that are still as in the stand-in: ${left}. Some may agree by chance.`;
    const isSure = await dialog("Is every cell as the game prints it?", (answer) => ({
      body: [
        count && h("p", {}, h("b", {}, count)),
        h("p", {}, "Without its mark, results no longer say that this table is made up."),
      ],
      buttons: [button("Yes, remove the mark", () => answer(true), { class: "main" })],
    }));
    if (isSure) this.#change({ kind: "printed" });
  }

  /** @param {object} change */
  #change(change) {
    this.work.do({ edit: { do: "grid", change } });
  }

  /**
   * With what has been typed and not yet answered.
   * @type {(sheet: Sheet) => Sheet}
   */
  #ahead(sheet) {
    const lines = sheet.lines.map((line) => [...line]);
    const changes = this.work.queue.map((step) => /** @type {{cells?: Typing[]} | undefined} */ (step.edit?.change));
    for (const [row, column, text] of changes.flatMap((change) => change?.cells ?? [])) {
      if (lines[row]?.[column]) lines[row][column] = { ...lines[row][column], text };
    }
    return { ...sheet, lines };
  }

  /** @type {(tables: Tables, legend: Card | null | undefined) => Child[]} */
  view(tables, legend) {
    const { work } = this;
    const last = work.view?.faults.length ? this.#last : null;
    const sheet = tables.sheet ?? last;
    // Blank lines hold the place of the chances, so that the columns do not move.
    if (sheet && !sheet.chances && last?.chances && last.title === sheet.title) {
      sheet.chances = { ...last.chances, lines: last.chances.lines.map(([name]) => [name]) };
    }
    this.#last = sheet;
    const form = legend && h("div", { class: "legend-form" }, card(work, legend));
    if (!sheet) {
      const why = work.view?.faults.length
        ? "The table is shown once the faults are mended."
        : "This game has no table: its dice are in its rules, under Text.";
      return [this.#chooser(tables), h("p", { class: "empty" }, why), null, form];
    }
    const { table: file } = work.look;
    const grid =
      !tables.sheet || sheet.lines.length === 0
        ? h("div", { class: "scroller stale", key: "stale" }, table(sheet))
        : this.grid.view(this.#ahead(sheet), file ? `file ${sheet.title}` : "variant");
    const understood = sheet.understood && [
      h("h3", {}, "As it was understood"),
      h("div", { class: "scroller" }, table(sheet.understood)),
    ];
    const figure = h(
      "figure",
      {},
      caption(sheet),
      file && tables.sheet && this.#tools(sheet),
      grid,
      h(
        "div",
        {},
        sheet.lines
          .flat()
          .flatMap((own) => (own.fault ? [own.fault] : []))
          .slice(0, 1)
          .map((own) => h("p", { class: "fault" }, withCode(own))),
      ),
      key(sheet),
      h("div", {}, understood),
    );
    return [this.#chooser(tables), figure, notes(sheet), form];
  }

  /** @param {Tables} tables */
  #chooser({ variants, tables, usual, offers }) {
    const { work } = this;
    const { table: file, variant } = work.look;
    const look = (/** @type {Look} */ look) => work.do({ look });
    /** @type {(label: string, table: string | null, title: string) => Tag} */
    const mode = (label, table, title) =>
      button(label, () => look({ table }), {
        "aria-pressed": String(Boolean(table) === Boolean(file)),
        title,
        "aria-description": title,
      });
    const modes = variants.length > 0 &&
      usual && [
        mode("Try a change", null, "Change cells in a variant, and compare it with the table as it is"),
        mode("Type in the table", file ?? usual, "Type the printed table over a stand-in, or correct your own file"),
      ];
    const which = file
      ? select(
          "Table",
          tables.map(({ id, title, standIn }) => [id, standIn ? `${title}: stand-in` : title]),
          file,
          (table) => look({ table }),
        )
      : variants.length > 0 &&
        select(
          "Variant",
          variants.map((name) => [name, `Variant: ${name}`]),
          variant ?? "",
          (variant) => look({ variant }),
        );
    const blank = work.view?.forms?.legend?.cards.filter((own) => own.fault).map((own) => own.title) ?? [];
    const fill = () => /** @type {HTMLElement} */ (document.querySelector(".legend-form .card:has(> .fault) input")).focus();
    return h(
      "div",
      { class: "row chooser" },
      modes && h("div", { class: "segments" }, modes),
      which,
      blank.length > 0 && button(`Say what ${blank[0]} does`, fill, { class: "main" }),
      offers.map(({ label, edit }) => button(label, () => work.do({ edit }), { class: "main" })),
    );
  }

  /** @param {Sheet} sheet */
  #tools(sheet) {
    /** @type {(label: string, kind: "row" | "column", adds: boolean) => Tag} */
    const line = (label, kind, adds) =>
      button(label, () => this.#change({ kind, adds, at: this.grid.at[kind === "row" ? 0 : 1] }), { class: "link" });
    const replace = async () => {
      const whole = await askForTable();
      if (!whole) return;
      this.#change({ kind: "whole", csv: whole.csv });
      this.#askIfPrinted();
    };
    return h(
      "div",
      { class: "row tools" },
      button("Replace the whole table…", replace),
      sheet.isMarked && button("I have typed all of it…", () => this.#askIfPrinted()),
      h(
        "span",
        {},
        line("Insert row", "row", true),
        line("Delete row", "row", false),
        line("Insert column", "column", true),
        line("Delete column", "column", false),
      ),
    );
  }
}

/**
 * What `tune` proposes, in place of the grid.
 * @type {(proposal: Proposal, accept: () => void, decline: () => void) => Child[]}
 */
export const proposed = ({ label, variant, sheet }, accept, decline) => [
  h(
    "div",
    { class: "row proposal", key: "proposal" },
    h("b", {}, `Tune proposes ${label}, for ${variant}.`),
    button("Accept", accept, { class: "main" }),
    button("Decline", decline),
  ),
  sheet && h("figure", { key: "proposal" }, caption(sheet), h("div", { class: "scroller" }, table(sheet))),
];

/** @type {(sheet: Sheet) => Tag} */
const caption = ({ title, standIn, lead }) =>
  h("figcaption", {}, h("h2", {}, title), standIn && standInMark(), lead && h("p", {}, withCode(lead)));

/** @param {Sheet} sheet */
function key({ lines }) {
  const has = (/** @type {(cell: Cell) => unknown} */ test) => lines.some((line) => line.some(test));
  /** @type {(name: string, words: string) => Tag} */
  const entry = (name, words) => h("span", {}, h("i", { class: name }), words);
  return h(
    "p",
    { class: "key" },
    has((cell) => cell.inPlay) && entry("in-play", "can come up in this scenario"),
    has((cell) => cell.was !== undefined) && entry("edited", "changed"),
    has((cell) => cell.isMadeUp) && entry("made-up", "still as in the stand-in"),
  );
}

/** @param {Sheet} sheet */
const notes = ({ notes, legend }) =>
  h(
    "div",
    { class: "notes" },
    notes.length > 0 && h("p", {}, notes.join(" ")),
    h(
      "dl",
      {},
      legend.map(([code, words]) => h("div", {}, h("dt", {}, code), h("dd", {}, words))),
    ),
  );
