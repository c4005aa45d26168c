// The screen for one scenario: its editors on one side, and its results on the other.

import { button, byId, faultWords, h, logo, tabs } from "./dom.js";
import { card, lists } from "./forms.js";
import { host } from "./host.js";
import { Results } from "./results.js";
import { save, saveAs } from "./saving.js";
import { saveCopy } from "./share.js";
import { isKeeping } from "./storage.js";
import { TableTab, proposed } from "./table.js";
import { TextTab } from "./text.js";

/** @typedef {import("./work.js").Work} Work */

const TABS = { table: "Table", setup: "Set-up", variants: "Variants", targets: "Targets", sweep: "Sweep", text: "Text" };

export class Bench {
  /** @type {keyof typeof TABS | undefined} */
  tab;

  /**
   * @param {Work} work
   * @param {string} home The address of the first screen.
   */
  constructor(work, home) {
    this.work = work;
    this.home = home;
    this.table = new TableTab(work);
    this.text = new TextTab(work);
    this.results = new Results(work, {
      canShow: (fault) => this.text.has(fault),
      show: (fault) => {
        this.tab = "text";
        this.text.show(fault);
      },
      onProposal: () => (this.tab = "table"),
      shortcut: (event) => this.shortcut(event),
    });
  }

  close() {
    this.work.close();
    this.results.close();
  }

  /** @param {KeyboardEvent} event */
  shortcut(event) {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    const target = /** @type {Element} */ (event.target);
    // A field has an undo of its own.
    const isTyping = target.matches("textarea:not(#text), input:not([type=checkbox], #cell:not(.typing))");
    if (target.closest("dialog") || !(key === "s" || (!isTyping && (key === "z" || key === "y")))) return;
    event.preventDefault();
    if (key !== "s") return this.work.do({ travel: key === "y" || event.shiftKey ? "future" : "past" });
    this.table.grid.commit();
    save(this.work);
  }

  /** It opens with the baseline beside the variant in the grid. */
  async #copy() {
    const { work } = this;
    await work.settled();
    const [baseline, ...others] = work.view?.variants ?? [];
    const shown = [baseline, others.find((own) => own === work.look.variant) ?? others.at(-1)];
    const plans = others.length > 0 ? shown.map((own) => ({ variants: own ?? "" })) : [];
    saveCopy({ question: work.path, plans, files: work.files });
  }

  #header() {
    const { work } = this;
    const { view, history } = work;
    /** @type {(label: string, act: () => unknown) => Tag} */
    const item = (label, act) =>
      button(label, () => {
        byId("menu").hidePopover();
        act();
      });
    const downloads = view?.downloads.map(({ what, label }) => item(label, () => this.results.download(what))) ?? [];
    return h(
      "header",
      { class: "bar" },
      h("a", { href: this.home, class: "home", title: "All scenarios" }, logo("crtlab")),
      h(
        "div",
        { class: "name" },
        h("h1", {}, view?.title ?? work.path),
        h("p", {}, `${work.path} · `, h("span", { id: "state" }, work.isSaved ? "saved" : "not saved")),
      ),
      button("Undo", () => work.do({ travel: "past" }), { disabled: history.past.length === 0, title: "Ctrl+Z" }),
      button("Redo", () => work.do({ travel: "future" }), { disabled: history.future.length === 0, title: "Ctrl+Y" }),
      h("button", { type: "button", popovertarget: "menu", disabled: !view }, "Download"),
      h("div", { id: "menu", popover: true }, downloads, host.copy && item("Save a copy, for playtesters", () => this.#copy())),
      button("Save as…", () => saveAs(work), { disabled: !view }),
      button("Save", () => save(work), { class: !work.isSaved && "main", disabled: !view, title: "Ctrl+S" }),
    );
  }

  /** @type {(view: View, tab: keyof typeof TABS) => Child[]} */
  #panel(view, tab) {
    const { work, results } = this;
    const { forms, tables } = view;
    const { proposal } = results;
    if (tab === "text") return this.text.view(view);
    if (!forms || !tables) {
      return [
        h(
          "p",
          { class: "empty" },
          "The text has a fault that hides this. ",
          button("Go to the text", () => this.#choose("text"), { class: "link" }),
        ),
      ];
    }
    if (tab !== "table") return forms[tab].map((own, at) => card(work, own, at));
    if (!proposal?.text) return this.table.view(tables, forms.legend);
    const accept = () => {
      work.do({ texts: { [work.path]: proposal.text ?? "" }, look: { variant: proposal.variant, table: null } });
      results.choose("compare");
    };
    const decline = () => {
      results.answer = {};
      work.onChange();
    };
    return work.isBehind ? [] : proposed(proposal, accept, decline);
  }

  /** @param {string} tab */
  #choose(tab) {
    this.tab = /** @type {keyof typeof TABS} */ (tab);
    this.work.onChange();
  }

  /** @returns {Child[]} */
  view() {
    const { work } = this;
    const { view, trouble } = work;
    this.results.follow();
    const kept =
      view &&
      h("span", {}, work.keeper.hasFailed ? "Your edits cannot be kept, so leave this page open." : "Your edits are kept.");
    const unkept = work.keeper.hasFailed &&
      (isKeeping() || !host.isDevice) && [
        h(
          "b",
          {},
          host.isDevice
            ? "The browser has no room for unsaved edits"
            : "Neither the browser nor the folder can keep unsaved edits",
        ),
        h("span", {}, "Save before you leave this page"),
      ];
    const banner = h(
      "div",
      { class: "banner", role: "alert" },
      trouble.length > 0 ? [...faultWords(trouble[0]), kept] : unkept || [],
    );
    if (!view) return [this.#header(), banner];
    const tab = (this.tab ??= !view.forms ? "text" : view.tables?.sheet ? "table" : "setup");
    const editors = h(
      "section",
      { class: "pane editors", "aria-label": "Editors" },
      tabs("editor", TABS, tab, (name) => this.#choose(name)),
      h(
        "div",
        { id: "editor", key: tab, tabindex: -1, class: tab, role: "tabpanel", "aria-labelledby": `tab-${tab}` },
        this.#panel(view, tab),
      ),
      h("p", { id: "hint", "aria-hidden": "true", own: true, after: showHint }),
    );
    return [
      this.#header(),
      banner,
      h("main", { class: "bench" }, editors, this.results.view(view)),
      h("div", {}, view.forms && lists(view.forms)),
    ];
  }
}

/** What the field with the focus is for. A finger and a keyboard get no tooltip. */
export function showHint() {
  document.getElementById("hint")?.replaceChildren(document.activeElement?.getAttribute("aria-description") ?? "");
}
