// Draws a description of the page, changing only what differs, so that focus and scrolling stay.
// Text only ever becomes a text node or an attribute's value.

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * Among `props`, `key` tells an element from another in its place, and `after` is called once it is drawn.
 * One that is `own` keeps whatever is inside it. A `value` waits while its box has the focus, unless `isFirm`.
 * @type {(tag: string, props?: Tag["props"], ...children: (Child | Child[])[]) => Tag}
 */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: children.flat() });

/** @type {(label: string, onclick: () => unknown, props?: Tag["props"]) => Tag} */
export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/** @type {(event: Event) => HTMLInputElement} */
export const boxOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** What follows the `#` of the page's address. */
export const address = () => new URLSearchParams(location.hash.slice(1));

/** @type {(words: string) => Child[]} */
export const logo = (words) => [h("img", { src: byId("icon").getAttribute("href"), alt: "" }), words];

export const standInMark = () =>
  h("strong", { class: "stand-in", title: "Made up, and not the game's printed table" }, "STAND-IN");

/** @type {(label: string, id: string, take: (...files: File[]) => void, multiple?: boolean) => Tag} */
export function fileButton(label, id, take, multiple = false) {
  const onchange = (/** @type {Event} */ event) => {
    const files = [...(boxOf(event).files ?? [])];
    if (files.length > 0) take(...files);
    boxOf(event).value = "";
  };
  return h("label", { class: "button" }, label, h("input", { type: "file", id, class: "unseen", multiple, onchange }));
}

/**
 * Text with code between backticks.
 * @type {(text: string) => Child[]}
 */
export const withCode = (text) => text.split("`").map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));

/** @type {(fault: Fault) => Child[]} */
export const faultWords = ({ cause, cure }) => [h("b", {}, withCode(cause)), cure && h("span", {}, withCode(cure))];

/** @type {(fault: Fault, place?: Child) => Tag} */
export const faultItem = (fault, place = fault.place && h("small", {}, fault.place)) =>
  h("li", { class: fault.isWarning ? "warning" : "error" }, faultWords(fault), place);

/** @type {(names: string[]) => Tag} */
export const bullets = (names) =>
  h(
    "ul",
    {},
    names.map((name) => h("li", {}, name)),
  );

/**
 * Each option is a value and its label.
 * @type {(label: string, options: string[][], value: string, choose: (value: string) => void, props?: Tag["props"]) => Tag}
 */
export const select = (label, options, value, choose, props = {}) =>
  h(
    "select",
    { "aria-label": label, value, isFirm: true, onchange: (/** @type {Event} */ event) => choose(boxOf(event).value), ...props },
    options.map(([own, words = own]) => h("option", { value: own }, words)),
  );

/** For a box whose text is no prose. */
export const AS_TYPED = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

/** @type {(value: string, set: (value: string) => void, props: Tag["props"]) => Tag} */
export const checkbox = (value, set, props) =>
  h("input", {
    ...props,
    type: "checkbox",
    checked: value === "true",
    onchange: (/** @type {Event} */ event) => set(String(boxOf(event).checked)),
  });

/**
 * A row of tabs for the panel with the id `panel`. The arrows move between them.
 * @type {(panel: string, labels: Record<string, string>, current: string, choose: (name: string) => void) => Tag}
 */
export function tabs(panel, labels, current, choose) {
  const names = Object.keys(labels);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = move && names.at((names.indexOf(current) + move) % names.length);
    if (!next) return;
    choose(next);
    byId(`tab-${next}`).focus();
  };
  const tab = (/** @type {string} */ name) =>
    button(labels[name], () => choose(name), {
      id: `tab-${name}`,
      role: "tab",
      "aria-controls": panel,
      "aria-selected": String(name === current),
      tabindex: name === current ? 0 : -1,
    });
  return h("div", { class: "tabs", role: "tablist", onkeydown }, names.map(tab));
}

/** @type {(parent: Element, children: Child[]) => void} */
export function draw(parent, children) {
  /** @type {(() => void)[]} */
  const later = [];
  fill(parent, children, later);
  later.forEach((call) => call());
}

/** @type {(parent: Element, children: Child[], later: (() => void)[]) => void} */
function fill(parent, children, later) {
  children.forEach((child, at) => {
    const old = parent.childNodes[at];
    const node = child && typeof child === "object" ? element(old, child, later) : text(old, child || "");
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @type {(old: Node | undefined, words: string) => Node} */
function text(old, words) {
  if (!(old instanceof Text)) return new Text(words);
  if (old.data !== words) old.data = words;
  return old;
}

/** @type {(old: Node | undefined, tag: Tag, later: (() => void)[]) => Node} */
function element(old, tag, later) {
  const was = old && drawn.get(old);
  const isSame = was?.tag === tag.tag && was.props.key === tag.props.key;
  const node = /** @type {HTMLInputElement} */ (isSame ? old : document.createElement(tag.tag));
  const [before, { value, checked, isFirm, own, after }] = [isSame ? was.props : {}, tag.props];
  for (const name of Object.keys({ ...before, ...tag.props })) {
    const now = tag.props[name];
    if (now === before[name] || ["key", "value", "checked", "isFirm", "own", "after"].includes(name)) continue;
    if (name.startsWith("on")) Object.assign(node, { [name]: now ?? null });
    else if (now === false || now === null || now === undefined) node.removeAttribute(name);
    else node.setAttribute(name, now === true ? "" : String(now));
  }
  if (!own) fill(node, tag.children, later);
  const isHeld = node === document.activeElement && !isFirm;
  if (value !== undefined && !isHeld && (node.value !== value || !isSame)) node.value = /** @type {string} */ (value);
  if (checked !== undefined) node.checked = Boolean(checked);
  if (after instanceof Function) later.push(() => after(node));
  drawn.set(node, tag);
  return node;
}
