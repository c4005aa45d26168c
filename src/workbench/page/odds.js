// Draws the answer to a player's question.

import { faultItem, h, standInMark, withCode } from "./dom.js";

/** @type {(figure: Figure) => Tag} */
const cell = ({ text, note, chance }) =>
  h(
    "td",
    { class: chance !== null && "chance", style: chance !== null && `--chance: ${chance}` },
    h("b", {}, text),
    note && h("small", {}, note),
  );

/** @type {(figures: Figures, corner?: Child) => Tag} */
function table({ columns, parts }, corner) {
  /** @type {(part: Figures["parts"][0]) => Tag} */
  const body = ({ heading, rows }) =>
    h(
      "tbody",
      {},
      heading && h("tr", {}, h("th", { colspan: columns.length + 1, class: "part" }, heading)),
      rows.map(({ label, isIndented, cells }) =>
        h("tr", {}, h("th", { scope: "row", class: isIndented && "indented" }, label), cells.map(cell)),
      ),
    );
  const head = h(
    "tr",
    {},
    h("td", {}, corner),
    columns.map((own) => h("th", { scope: "col" }, own)),
  );
  return h("table", { class: `odds ${columns.length > 2 ? "many" : ""}` }, h("thead", {}, head), parts.map(body));
}

/** @type {(faults: Fault[]) => Child} */
export const faultList = (faults) =>
  faults.length > 0 &&
  h(
    "ul",
    { class: "faults" },
    faults.map((own) => faultItem(own)),
  );

/** Each table has it, since the notice is soon scrolled away. @type {(parts: Part[]) => Child} */
const mark = (parts) => parts.some((own) => own.kind === "stand-in") && standInMark();

/** The few figures that stay in sight. @type {(odds: Answers["odds"]) => Child} */
export function brief({ brief, parts, faults }) {
  if (!brief) return null;
  const corner = h(
    "div",
    { class: "row" },
    mark(parts),
    h("small", {}, [brief.parts[0]?.heading, faults.length > 0 && "⚠ a warning below"].filter(Boolean).join(" · ")),
  );
  return table({ ...brief, parts: brief.parts.map((own) => ({ ...own, heading: "" })) }, corner);
}

/** The best option in each position. @type {(rows: string[][], caption: Child) => Tag} */
function chart([head = [], ...rows], caption) {
  const marks = [...new Set(rows.flatMap((row) => row.slice(1)))].filter((own) => !["", "=", "?"].includes(own)).sort();
  /** @type {(text: string) => Tag} */
  const cell = (text) => h("td", { class: marks.indexOf(text) % 2 === 1 && "other" }, text);
  const top = head.map((text) => h("th", { scope: "col" }, text));
  const body = rows.map(([label = "", ...cells]) => h("tr", {}, h("th", { scope: "row" }, label), cells.map(cell)));
  const style = `--columns: ${head.length}`;
  const parts = [caption && h("caption", {}, caption), h("thead", {}, h("tr", {}, top)), h("tbody", {}, body)];
  return h("table", { class: "chart", style }, parts);
}

/** @type {(part: Part, at: number, all: Part[]) => Tag} */
export function part(part, _, all) {
  if (part.kind === "sheet") return table(part, mark(all));
  if (part.kind === "chart") return chart(part.rows, mark(all));
  const words = withCode(part.text);
  if (part.kind === "stand-in")
    return h("p", { class: "notice" }, words, " If you own the game, type its tables into the workbench, or import them.");
  return h({ title: "h2", heading: "h3", paragraph: "p", notice: "p" }[part.kind], { class: part.kind }, words);
}
