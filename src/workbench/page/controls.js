// Draws a question's inputs for a thumb. A change alters the lines that the core gave, which then spell the input's text.

import { AS_TYPED, boxOf, button, checkbox, h, select } from "./dom.js";

/** @typedef {(lines: Line[]) => void} Change */

/** Past this many, the lines that can be added are folded away. */
const FEW = 4;

/** @type {(line: Line) => string} */
export const lineText = (line) => line.pieces.map((own) => own.value).join("");

/** @type {(piece: Piece, label: string, isNeeded: boolean, set: (value: string) => void) => Tag} */
function stepper({ value, usual, range }, label, isNeeded, set) {
  const [least, most] = range ?? [0, 0];
  const now = Number(value || usual);
  /** @type {(sign: string, words: string, step: number) => Tag} */
  const stepping = (sign, words, step) => {
    const press = () => {
      // On a phone a button does not take the focus, and a box that has it keeps its text.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      set(String(Math.min(most, Math.max(least, Number((now + step).toFixed(6))))));
    };
    return button(sign, press, { "aria-label": `${label}: ${words}` });
  };
  const oninput = (/** @type {Event} */ event) => {
    const { value: text, validity } = boxOf(event);
    if (!validity.badInput && (!isNeeded || /^\d{1,4}$/.test(text))) set(text);
  };
  const box = h("input", {
    type: "number",
    step: "any",
    inputmode: least >= 0 && "decimal",
    "aria-label": label,
    value,
    placeholder: usual || (least < 0 && "0"),
    oninput,
    onfocus: (/** @type {Event} */ event) => boxOf(event).select(),
    onblur: (/** @type {Event} */ event) => (boxOf(event).value = value),
  });
  return h("div", { class: "stepper" }, stepping("−", "less", -1), box, stepping("+", "more", 1));
}

/**
 * A piece of an item `isNeeded`: without its value, the item would be read as something else.
 * @type {(piece: Piece, label: string, isNeeded: boolean, set: (value: string) => void) => Child}
 */
function box(piece, label, isNeeded, set) {
  const { kind, value, usual, options } = piece;
  const props = { "aria-label": label };
  switch (kind) {
    case "number":
      return stepper(piece, label, isNeeded, set);
    case "flag":
      return checkbox(value || usual, set, props);
    case "choice": {
      const all = new Set([...(usual || isNeeded ? [] : [""]), ...options, value || usual]);
      return select(
        label,
        [...all].map((own) => [own, own || "–"]),
        value || usual,
        set,
      );
    }
    case "text":
      return h("input", {
        ...props,
        value,
        placeholder: usual,
        ...AS_TYPED,
        onchange: (/** @type {Event} */ event) => {
          // These would end the piece, or the item.
          const box = boxOf(event);
          if (isNeeded) box.value = box.value.replace(/[,=]/g, " ").trim() || value;
          set(box.value);
        },
      });
    default:
      return null;
  }
}

/** @type {(input: Input, at: number, change: Change) => Tag} */
function line({ label: owner, isTable, control: { lines, guess } }, at, change) {
  const { label, pieces, isItem } = lines[at];
  const name = label || pieces.find((own) => own.kind === "text")?.value || `number ${at + 1}`;
  const piece = (/** @type {Piece} */ own, /** @type {number} */ place) => {
    const set = (/** @type {string} */ value) =>
      change(lines.with(at, { ...lines[at], pieces: pieces.with(place, { ...own, value }) }));
    const words = [owner, isItem && name, own.label].filter(Boolean).join(", ");
    const caption = own.label && isItem && own.kind !== "text" && h("small", {}, own.label);
    return (
      own.kind !== "fixed" &&
      h(
        "div",
        { class: `piece ${own.kind} ${caption ? "rated" : ""}` },
        caption,
        box(own, words, isItem && pieces.length > 1, set),
      )
    );
  };
  const note = [pieces[0].label, guess && !pieces[0].value && "a guess"].filter(Boolean).join(", ");
  const actions =
    isItem &&
    h(
      "div",
      { class: "moves" },
      lines[at - 1]?.isItem &&
        button("↑", () => change(lines.toSpliced(at - 1, 2, lines[at], lines[at - 1])), {
          "aria-label": `${owner}: move ${name} up`,
        }),
      button("×", () => change(lines.toSpliced(at, 1)), { "aria-label": `${owner}: remove ${name}` }),
    );
  const title = isItem ? label && h("span", {}, label) : h("span", {}, owner, note && h("small", {}, ` ${note}`));
  return h(
    isItem || isTable || pieces[0].kind !== "flag" ? "div" : "label",
    { class: `line ${isItem ? "item" : ""}` },
    title,
    pieces.map(piece),
    actions,
  );
}

/**
 * `extra` goes under its lines.
 * @type {(input: Input, classes: string, change: Change, extra?: Child) => Tag}
 */
export function control(input, classes, change, extra) {
  const {
    name,
    label,
    help,
    control: { lines, more },
  } = input;
  const adders = h(
    "div",
    { class: "row" },
    more.map((own) => button(`+ ${own.label}`, () => change([...lines, own]), { key: own.label })),
  );
  return h(
    "div",
    { key: name, class: `input ${classes}`, role: "group", "aria-label": label, "data-input": name, title: help },
    lines[0]?.isItem !== false && h("div", { class: "line" }, h("span", {}, label)),
    h(
      "div",
      {},
      lines.map((_, at) => line(input, at, change)),
    ),
    more.length > FEW ? h("details", {}, h("summary", {}, "Add…"), adders) : more.length > 0 && adders,
    extra,
    h("p", { class: "help" }, help),
  );
}
