// Draws the forms that the core describes.

import { AS_TYPED, boxOf, button, checkbox, h, select, withCode } from "./dom.js";

/** @typedef {import("./work.js").Work} Work */

/** The cards that show all of their fields. @type {Set<string>} */
const opened = new Set();

/** A scenario with a fault has no metrics, so the last ones are offered. @type {Forms["lists"]} */
const lastLists = {};

/** @type {(forms: Forms) => Tag[]} */
export const lists = (forms) =>
  Object.entries(forms.lists).map(([name, all]) =>
    suggestions(`list-${name}`, (lastLists[name] = all.length > 0 ? all : (lastLists[name] ?? []))),
  );

/** @type {(id: string, all: string[][]) => Tag} */
const suggestions = (id, all) =>
  h(
    "datalist",
    { id },
    all.map(([value, label]) => h("option", { value, label })),
  );

/**
 * `trail` is the titles of the cards that it lies in.
 * @type {(work: Work, card: Card, at?: number, trail?: string[]) => Tag}
 */
export function card(work, { title, note, fault, fields, cards, buttons, adders }, at = 0, trail = []) {
  const within = [...trail, title || String(at)];
  const id = JSON.stringify(within);
  const isOpen = opened.has(id);
  const toggle = () => {
    if (!opened.delete(id)) opened.add(id);
    work.onChange();
  };
  const more =
    fields.some((own) => own.spare) &&
    button(isOpen ? "Less" : "More", toggle, { class: "link", "aria-expanded": String(isOpen) });
  const actions = buttons.map(({ label, edit }) => button(label, () => work.do({ edit }), { class: "link", key: label }));
  return h(
    "div",
    { class: `card ${trail.length ? "inner" : "outer"} ${isOpen ? "open" : ""}`, role: "group", "aria-label": title || null },
    h("div", { class: "head" }, title && h(trail.length ? "h3" : "h2", {}, title), note && h("p", {}, withCode(note))),
    h("div", { class: "actions" }, more, actions),
    h(
      "div",
      { class: "fields" },
      fields.map((own) => field(work, own)),
    ),
    fault && h("p", { class: "fault" }, withCode(fault)),
    h(
      "div",
      { class: "cards" },
      cards.map((own, at) => card(work, own, at, within)),
    ),
    h(
      "div",
      { class: "adders" },
      adders.map((own) => adder(work, own)),
    ),
  );
}

/** @type {(work: Work, field: Field) => Tag} */
function field(work, { label, help, kind, usual, options, suggest, spare, edit, remove, fault, ...field }) {
  const key = JSON.stringify(edit);
  const value = String(work.waiting(key)?.edit?.text ?? field.value);
  /** @type {(text: string, isTyping?: boolean) => void} */
  const send = (text, isTyping) => work.do({ edit: { ...edit, text }, key }, isTyping);
  const props = { "aria-label": label, "aria-description": help || null, "aria-invalid": fault && "true", title: help || null };
  const typed = {
    ...props,
    value,
    placeholder: usual,
    ...AS_TYPED,
    oninput: (/** @type {Event} */ event) => send(boxOf(event).value, true),
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [box, step] = [boxOf(event), { ArrowUp: 1, ArrowDown: -1 }[event.key]];
    if (!step || !/^-?\d*$/.test(box.value || usual)) return;
    event.preventDefault();
    box.value = String(Number(box.value || usual) + step);
    send(box.value);
  };
  const choices = () => [...new Set(["", ...options, value])].map((own) => [own, own || (usual ? `(${usual})` : "–")]);
  const list = options.length > 0 && `list-${key}`;
  const box = {
    flag: () => checkbox(value, send, props),
    choice: () => select(label, choices(), value, send, props),
    paragraph: () => h("textarea", { ...typed, rows: 3 }),
    number: () => h("input", { ...typed, onkeydown }),
    text: () => h("input", typed),
    wide: () => h("input", { ...typed, list: suggest ? `list-${suggest}` : list }),
  }[kind]();
  return h(
    "div",
    { key, class: `field ${kind} ${spare ? "spare" : ""}` },
    h("label", {}, h("span", {}, label), box),
    remove && button("×", () => work.do({ edit: remove }), { class: "link", "aria-label": `Remove ${label}` }),
    kind === "wide" &&
      list &&
      suggestions(
        list,
        options.map((own) => [own]),
      ),
    fault && h("p", { class: "fault" }, withCode(fault)),
  );
}

/** @type {(work: Work, adder: Adder) => Tag} */
function adder(work, adder) {
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const text = /** @type {HTMLInputElement} */ (form.elements[0]).value;
    const edit = "options" in adder ? adder.options.find((own) => own.label === text)?.edit : { ...adder.edit, text };
    form.reset();
    if (!edit) return;
    const [card, old] = [form.closest(".card"), new Set(document.querySelectorAll(".field"))];
    work.do({ edit });
    await work.settled();
    // What is new is usually to be filled in next.
    const added = [...(card?.querySelectorAll(".field:not(.spare, .flag)") ?? [])].find((own) => !old.has(own));
    if (form.contains(document.activeElement))
      /** @type {HTMLElement | undefined} */ (added?.querySelector("input, select"))?.focus();
  };
  const props = { "aria-label": adder.label, required: true };
  const box =
    "options" in adder
      ? h(
          "select",
          props,
          h("option", { value: "" }, `${adder.label}…`),
          adder.options.map(({ label }) => h("option", { value: label }, label)),
        )
      : h("input", {
          ...props,
          placeholder: `${adder.label}…`,
          list: adder.suggest && `list-${adder.suggest}`,
          autocomplete: "off",
          autocapitalize: "off",
        });
  return h("form", { key: adder.label, class: "adder", onsubmit }, box, h("button", {}, "Add"));
}
