// A grid that is worked as a spreadsheet's is. One text box lies over the current cell, and takes every key and paste.

import { AS_TYPED, boxOf, byId, h } from "./dom.js";

/** @typedef {[number, number]} Place A row and a column. */

/** @type {Record<string, Place>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const box = () => /** @type {HTMLInputElement} */ (byId("cell"));

/**
 * `marks` gives a cell further classes.
 * @type {(sheet: Sheet, marks?: (row: number, column: number) => string, props?: Tag["props"]) => Tag}
 */
export function table({ title, lines, chances }, marks = () => "", props = {}) {
  /** @type {(cell: Cell, row: number, column: number) => Tag} */
  const cell = ({ text, isHeading, inPlay, isMadeUp, was, fault }, row, column) => {
    const classes = [
      inPlay && "in-play",
      isMadeUp && "made-up",
      was !== undefined && "edited",
      fault && "faulty",
      marks(row, column),
    ];
    const props = {
      class: classes.filter(Boolean).join(" "),
      "data-place": `${row} ${column}`,
      title: fault ?? (text.length > 16 && text),
    };
    const isLong = text.length > 24 && lines[row].every((own, at) => at === column || !own.text);
    return h(
      isHeading ? "th" : "td",
      props,
      h("span", { class: isLong && "note" }, text),
      was !== undefined && h("small", {}, `was ${was || "blank"}`),
    );
  };
  const figures = chances && [
    h("tr", {}, h("th", { colspan: lines[0].length, class: "caption" }, chances.title)),
    ...chances.lines.map(([name, ...texts]) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, name),
        texts.map((text) => h("td", {}, text)),
      ),
    ),
  ];
  return h(
    "table",
    { class: "grid", "aria-label": title, ...props },
    h(
      "tbody",
      {},
      lines.map((line, row) =>
        h(
          "tr",
          {},
          line.map((own, column) => cell(own, row, column)),
        ),
      ),
    ),
    figures && h("tfoot", {}, figures),
  );
}

export class Grid {
  /** The current cell, and the far corner of the selection. @type {Place} */
  at = [0, 0];
  /** @type {Place} */
  to = [0, 0];
  /** Once typing has begun with a letter, the arrows end it. After F2 they move in the text. @type {"" | "typing" | "editing"} */
  mode = "";
  /** @type {Cell[][]} */
  lines = [];
  /** The column to which Enter returns after Tabs. @type {number | null} */
  #home = null;
  #name = "";
  #isDragging = false;
  #isTouch = false;

  /** @param {{type: (cells: Typing[]) => void, redraw: () => void}} owner */
  constructor(owner) {
    this.owner = owner;
  }

  /**
   * The place nearest to this one that can be typed in.
   * @type {(place: Place) => Place}
   */
  #within([row, column]) {
    const top = this.lines.findIndex((line) => line.some((own) => !own.isFixed));
    const left = this.lines[top].findIndex((own) => !own.isFixed);
    return [Math.min(Math.max(row, top), this.lines.length - 1), Math.min(Math.max(column, left), this.lines[0].length - 1)];
  }

  /** @returns {Place[][]} */
  #selected() {
    const [rows, columns] = [0, 1].map((side) => {
      const ends = [this.at[side], this.to[side]];
      return Array.from({ length: Math.abs(ends[0] - ends[1]) + 1 }, (_, at) => Math.min(...ends) + at);
    });
    return rows.map((row) => columns.map((column) => [row, column]));
  }

  /** @type {(place: Place) => Cell} */
  #cell([row, column]) {
    return this.lines[row][column];
  }

  /** @type {(place: Place, extend?: boolean) => void} */
  #go(place, extend = false) {
    this.commit();
    this.to = this.#within(place);
    if (!extend) this.at = this.to;
    this.#home = null;
    this.owner.redraw();
    document.querySelector(`#grid [data-place="${this.to.join(" ")}"]`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  commit() {
    if (!this.mode) return;
    const text = box().value;
    this.mode = "";
    if (text !== this.#cell(this.at).text) this.owner.type([[...this.at, text]]);
  }

  #edit() {
    this.mode = "editing";
    this.owner.redraw();
    box().setSelectionRange(box().value.length, box().value.length);
  }

  /** @param {string} text */
  #fill(text) {
    this.owner.type(
      this.#selected()
        .flat()
        .map((place) => [...place, text]),
    );
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, shiftKey } = event;
    const [far, [row, column]] = [event.ctrlKey || event.metaKey, this.at];
    const back = shiftKey ? -1 : 1;
    if (event.isComposing || event.altKey) return;
    if (key in ARROWS && this.mode !== "editing") {
      const [from, step] = [shiftKey ? this.to : this.at, far ? 1000 : 1];
      this.#go([from[0] + ARROWS[key][0] * step, from[1] + ARROWS[key][1] * step], shiftKey);
    } else if (key === "Tab") {
      // At the end of a row, Tab leaves the grid, unless it ends some typing.
      if (!this.mode && this.#within([row, column + back])[1] === column) return;
      const home = this.#home ?? column;
      this.#go([row, column + back]);
      this.#home = home;
    } else if (key === "Enter" && (this.mode || this.#home !== null)) {
      this.#go([row + back, this.#home ?? column]);
    } else if (key === "Escape") {
      this.mode = "";
      this.#go(this.at);
    } else if (this.mode) {
      return;
    } else if (key === "Enter" || key === "F2") {
      this.#edit();
    } else if (key === "Delete" || key === "Backspace") {
      this.#fill("");
    } else if (key === "Home" || key === "End") {
      const end = key === "Home" ? 0 : Infinity;
      this.#go([far ? end : row, end], shiftKey);
    } else if (far && key === "a") {
      this.at = this.#within([0, 0]);
      this.#go([Infinity, Infinity], true);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {ClipboardEvent} event */
  #copy(event) {
    if (this.mode) return;
    event.preventDefault();
    // With the apostrophe a spreadsheet takes it for text, and not for a formula.
    const text = (/** @type {Place} */ place) => this.#cell(place).text.replace(/^(?![+-]?\d*$)(?=[=+\-@])/, "'");
    event.clipboardData?.setData(
      "text/plain",
      this.#selected()
        .map((line) => line.map(text).join("\t"))
        .join("\n"),
    );
    if (event.type === "cut") this.#fill("");
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const lines = pastedLines(event.clipboardData?.getData("text/plain") ?? "");
    const isOne = lines.length === 1 && lines[0].length === 1;
    if (isOne && this.mode) return;
    event.preventDefault();
    this.mode = "";
    if (isOne) return this.#fill(lines[0][0]);
    const [top, left] = this.#selected()[0][0];
    [this.at, this.to] = [
      [top, left],
      [top + lines.length - 1, left + lines[0].length - 1],
    ];
    this.owner.type(
      lines.flatMap((line, row) => line.map((text, column) => /** @type {Typing} */ ([top + row, left + column, text]))),
    );
  }

  /** @param {MouseEvent} event */
  #point(event) {
    const cell = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-place]"));
    const isDrag = event.type === "mouseover";
    if (!cell || (isDrag ? event.buttons !== 1 || !this.#isDragging : event.button !== 0)) return;
    event.preventDefault();
    this.#isDragging = true;
    const place = /** @type {Place} */ (String(cell.dataset.place).split(" ").map(Number));
    const isCurrent = document.activeElement === box() && String([place, place]) === String([this.at, this.to]);
    const isAgain = !isDrag && isCurrent && (this.#isTouch || event.detail > 1);
    // A tablet shows its keyboard only for a box that gains the focus.
    if (isAgain) box().blur();
    if (isAgain) this.#edit();
    else this.#go(place, isDrag || event.shiftKey);
    box().focus({ preventScroll: true });
  }

  /** @param {HTMLInputElement} box */
  #lay(box) {
    const cell = /** @type {HTMLElement} */ (document.querySelector("#grid .current"));
    Object.assign(box.style, {
      left: `${cell.offsetLeft}px`,
      top: `${cell.offsetTop}px`,
      width: `${cell.offsetWidth + 1}px`,
      height: `${cell.offsetHeight + 1}px`,
    });
    if (this.mode) return;
    // With all of it selected, the first letter typed takes its place.
    box.value = this.#cell(this.at).text;
    if (document.activeElement === box) box.select();
  }

  /**
   * Another `name` is another table, in which the first cell in play is the current one.
   * @type {(sheet: Sheet, name: string) => Tag}
   */
  view(sheet, name) {
    this.lines = sheet.lines;
    if (name !== this.#name) {
      const row = this.lines.findIndex((line) => line.some((own) => own.inPlay));
      this.at = this.to = row < 0 ? [0, 0] : [row, this.lines[row].findIndex((own) => own.inPlay)];
      [this.#name, this.mode] = [name, ""];
    }
    [this.at, this.to] = [this.#within(this.at), this.#within(this.to)];
    const [selected, [row, column]] = [new Set(this.#selected().flat().map(String)), this.at];
    /** @type {(...place: Place) => string} */
    const marks = (...place) => (String(place) === String(this.at) ? "current" : selected.has(String(place)) ? "selected" : "");
    const { was, fault } = this.#cell(this.at);
    const heading = this.lines.find((line) => line[column].isHeading)?.[column].text ?? column + 1;
    const [point, copy] = [this.#point.bind(this), this.#copy.bind(this)];
    const editor = h("input", {
      id: "cell",
      class: this.mode && "typing",
      inputmode: this.mode ? "text" : "none",
      ...AS_TYPED,
      "aria-label": `Column ${heading}, row ${this.lines[row][0].text || row + 1}`,
      "aria-description":
        fault ??
        `${was === undefined ? "" : `Was ${was || "blank"}. `}Arrows move, typing replaces, Enter edits. You can copy and paste a range.`,
      onkeydown: this.#key.bind(this),
      onpaste: this.#paste.bind(this),
      oncopy: copy,
      oncut: copy,
      after: this.#lay.bind(this),
      onfocus: (/** @type {Event} */ event) => this.mode || boxOf(event).select(),
      onblur: () => this.mode && this.#go(this.at),
      oninput: () => {
        this.mode ||= "typing";
        this.owner.redraw();
      },
    });
    const pointer = {
      onmousedown: point,
      onmouseover: point,
      onpointerdown: (/** @type {PointerEvent} */ event) => void (this.#isTouch = event.pointerType !== "mouse"),
      onmouseup: () => void (this.#isDragging = false),
    };
    return h("div", { id: "grid", class: "scroller" }, table(sheet, marks, pointer), editor);
  }
}

/**
 * A spreadsheet puts tabs between cells, and quotes round one that has a tab or a line break.
 * @type {(text: string) => string[][]}
 */
function pastedLines(text) {
  const unquoted = text.replace(
    /(^|[\t\n])"((?:[^"]|"")*)"(?=[\t\r\n]|$)/g,
    (_, start, cell) => start + cell.replaceAll('""', '"').replace(/\s+/g, " "),
  );
  return unquoted
    .replace(/\r?\n$/, "")
    .split(/\r\n?|\n/)
    .map((line) => line.split("\t"));
}
