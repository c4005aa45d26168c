// The Text tab: the scenario and its rules file as they are written, with faults marked at their lines.

import { boxOf, button, byId, faultWords, h } from "./dom.js";

/** @typedef {import("./work.js").Work} Work */

export class TextTab {
  #at = 0;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
  }

  /** @param {Fault} fault */
  has({ file, line }) {
    return Boolean(line && this.work.view?.texts.some((own) => own.name === file));
  }

  /**
   * Puts the cursor on a fault's line.
   * @param {Fault} fault
   */
  show({ file, line }) {
    this.#at = this.work.view?.texts.findIndex((own) => own.name === file) ?? 0;
    this.work.onChange();
    const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
    const start = box.value
      .split("\n")
      .slice(0, (line ?? 1) - 1)
      .reduce((sum, own) => sum + own.length + 1, 0);
    box.focus();
    box.setSelectionRange(start, start);
    showCursor(box);
  }

  /** @type {(view: View) => Child[]} */
  view({ texts, faults, warnings }) {
    const { work } = this;
    const { name, path, text } = texts[this.#at] ?? texts[0];
    const key = `text ${path}`;
    const value = work.waiting(key)?.texts?.[name] ?? text;
    const here = [...faults, ...warnings].filter((own) => own.file === name && own.line);
    const choose = (/** @type {number} */ at) => {
      this.#at = at;
      work.onChange();
    };
    const files = texts.map((own, at) => button(own.name, () => choose(at), { "aria-pressed": String(own.name === name) }));
    const follow = (/** @type {HTMLElement} */ box) => (byId("lines").style.translate = `0 ${-box.scrollTop}px`);
    const old = /** @type {HTMLTextAreaElement | null} */ (document.getElementById("text"));
    const [before, height] = [old?.value ?? value, old?.clientHeight];
    const after = (/** @type {HTMLTextAreaElement} */ box) => {
      // An undo leaves the cursor where the text changed, and a list of faults does not hide it.
      if (box === old && before !== value) box.selectionStart = box.selectionEnd = firstDifference(before, value);
      if (box === document.activeElement && (before !== value || height !== box.clientHeight)) showCursor(box);
      follow(box);
    };
    const mark = (/** @type {Fault} */ own) =>
      h("i", { class: own.isWarning ? "warning" : "error", "data-line": own.line, style: `--line: ${own.line}` });
    const editor = h("textarea", {
      id: "text",
      key,
      value,
      isFirm: true,
      readonly: !path,
      "aria-label": name,
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      after,
      onscroll: (/** @type {Event} */ event) => follow(boxOf(event)),
      oninput: (/** @type {Event} */ event) => work.do({ texts: { [name]: boxOf(event).value }, key }, true),
    });
    const numbers = value
      .split("\n")
      .map((_, at) => at + 1)
      .join("\n");
    const told = (/** @type {Fault} */ own) =>
      h(
        "li",
        { class: own.isWarning ? "warning" : "error" },
        button(`Line ${own.line}`, () => this.show(own), { class: "link" }),
        faultWords(own),
      );
    return [
      h(
        "div",
        { class: "row" },
        h("div", { class: "segments" }, files),
        !path && button("Make a copy to change", () => work.do({ edit: { do: "rules" } }), { class: "main" }),
      ),
      h(
        "div",
        { class: "editor" },
        h("div", { id: "lines", "aria-hidden": "true" }, h("pre", {}, numbers), here.map(mark)),
        editor,
      ),
      h("ul", { class: "faults" }, here.map(told)),
    ];
  }
}

/** @type {(one: string, other: string) => number} */
function firstDifference(one, other) {
  let at = 0;
  while (at < other.length && one[at] === other[at]) at++;
  return at;
}

/** @param {HTMLTextAreaElement} box */
function showCursor(box) {
  const height = parseFloat(getComputedStyle(box).lineHeight);
  const bottom = box.value.slice(0, box.selectionStart).split("\n").length * height;
  box.scrollTop = Math.max(Math.min(box.scrollTop, bottom - 3 * height), bottom + 2 * height - box.clientHeight);
}
