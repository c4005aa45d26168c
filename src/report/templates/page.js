"use strict";
// Tells a chart's values to the pointer, the keyboard and the finger, and works a sweep's selectors.
// Every text and scale is looked up: crtlab has worded the numbers and told differences from noise.

/**
 * @typedef {object} Shading
 * @property {[string, number | boolean][]} entries A text with its size, or else whether it is one-sided.
 * @property {number[][]} cells For each variant and point, an entry.
 * @property {{edges: number[], labels: string[]}[]} keys
 * @property {number[][]} scales For each variant and map, a key.
 * @typedef {{chart: HTMLElement, at: number}} Place A spot of a chart, or a cell of a map.
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].map((own) => /** @type {HTMLElement} */ (own));
/** @type {(list: HTMLElement) => string[]} */
const texts = (list) => all("li", list).map((item) => item.textContent ?? "");
/** @type {(value: number, count: number) => number} */
const clamped = (value, count) => Math.max(0, Math.min(count - 1, value));

const [tip, pad, sweep, aid] = ["#tip", "#pad", "#sweep", "#aid"].map((id) => all(id)[0]);
const selectors = [...document.querySelectorAll("select")];
const sides = all(".side").map((side) => ({ name: side.title, labels: texts(side) }));
const [columns, rows] = sides.map((side) => side.labels.length);
const parsed = new Map();
/** @type {Place | null} */
let pointed = null;

/** @type {(id: string) => string} */
const chosen = (id) => selectors.find((select) => select.id === id)?.value ?? "";

/** @param {Element} script */
function data(script) {
  if (!parsed.has(script)) parsed.set(script, JSON.parse(script.textContent ?? ""));
  return parsed.get(script);
}

/** @type {(chart: Element) => Record<string, Shading>} */
const shadings = (chart) => data(all("script", chart.closest(".panel") ?? document)[0]);
/** @type {(chart: Element) => HTMLElement | undefined} */
const cellsOf = (chart) => all(".cells", chart)[0];

/** The point at the lower left of the maps. */
function start() {
  return selectors.reduce((sum, axis) => sum + axis.selectedIndex * Number(axis.dataset.stride ?? 0), 0);
}

/** @param {HTMLElement} map */
function paint(map) {
  const { kind = "", variant } = map.dataset;
  const { entries, cells, keys, scales } = shadings(map)[kind];
  const [own, first, paths] = [cells[Number(variant)], start(), all("path", map)];
  const scale = scales[Number(kind === "values" ? chosen("variant") : variant)];
  const { edges, labels } = keys[scale[first / (columns * rows)]];
  const outlines = paths.map(() => "");
  for (let at = 0; at < columns * rows; at++) {
    const [size, x] = [entries[own[first + at]][1], at % columns];
    if (size === false) continue;
    const shade = size === true ? paths.length - 1 : edges.filter((edge) => edge < size).length;
    outlines[shade] += `M${x} ${rows - 1 - (at - x) / columns}h1v1H${x}`;
  }
  paths.forEach((path, shade) => path.setAttribute("d", outlines[shade]));
  all(".level text", map.closest(".chart") ?? map).forEach((text, at) => (text.textContent = labels[at]));
}

function choose() {
  const [metric, variant, named] = ["metric", "variant", "case"].map(chosen);
  for (const panel of all(".panel")) {
    const isMetric = metric === "" || panel.dataset.metric === metric;
    panel.hidden = !isMetric || panel.dataset.case !== (named || "0");
    if (panel.hidden) continue;
    for (const slot of all("[data-for]", panel)) {
      slot.hidden = variant === "" ? !slot.classList.contains("usual") : slot.dataset.for !== variant;
    }
    all(".slot:not([hidden]) .cells", panel).forEach(paint);
  }
  // The same point, on a chart that is still shown.
  const isGone = pointed?.chart.closest("[hidden]");
  const chart = isGone ? all(".panel:not([hidden]) .slot:not([hidden]) .chart")[0] : pointed?.chart;
  point(pointed && chart ? { chart, at: pointed.at } : null);
}

/** The address keeps the choices by name, so that they survive a reload, a link and a new run. */
function remember() {
  const choices = new URLSearchParams(selectors.map((select) => [select.name, select.selectedOptions[0].text]));
  history.replaceState(null, "", `#${choices}`);
}

function recall() {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const select of selectors) {
    const option = [...select.options].find((own) => own.text === choices.get(select.name));
    if (option) option.selected = true;
  }
  choose();
}

/**
 * Marks a cell in every map, and tells what each variant has there.
 * @type {(place: Place) => [Element, string]}
 */
function markCell({ chart, at }) {
  const [x, y] = [at % columns, Math.floor(at / columns)];
  for (const cursor of all(".panel:not([hidden]) .cursor")) {
    cursor.setAttribute("transform", `translate(${x} ${rows - 1 - y})`);
  }
  const { values, changes } = shadings(chart);
  /** @type {(shading: Shading, variant: number) => string} */
  const text = ({ entries, cells }, variant) => entries[cells[variant][start() + at]][0];
  const lines = texts(all("#names")[0]).map(
    (name, variant) => `${name}: ${text(values, variant)}` + (variant ? ` (${text(changes, variant)})` : ""),
  );
  const place = [x, y].map((index, side) => `${sides[side].name} = ${sides[side].labels[index]}`).join(", ");
  const odds = all(`#odds-${chosen("case") || 0}`).map((script) => data(script)[start() + at])[0];
  return [all(".cursor", chart)[0], [odds ? `${place} (odds ${odds})` : place, ...lines].join("\n")];
}

/** @type {(place: Place) => [Element, string]} */
function markSpot({ chart, at }) {
  const spot = all(".spots rect", chart)[at];
  spot.classList.add("pointed");
  return [spot, spot.dataset.words ?? ""];
}

/** @type {(chart: Element) => number} */
const placesIn = (chart) => (cellsOf(chart) ? columns * rows : all(".spots rect", chart).length);

/** @param {Place | null} place */
function point(place) {
  pointed = place && place.at < placesIn(place.chart) ? place : null;
  all(".pointed").forEach((spot) => spot.classList.remove("pointed"));
  const isMap = Boolean(pointed && cellsOf(pointed.chart));
  sweep?.classList.toggle("pointing", isMap);
  all("[data-key=ArrowUp], [data-key=ArrowDown]").forEach((button) => (button.hidden = !isMap));
  pad.hidden ||= !pointed;
  tip.hidden = !pointed;
  if (!pointed) return;
  const [mark, words] = isMap ? markCell(pointed) : markSpot(pointed);
  if (tip.textContent !== words) tip.textContent = words;
  const [box, width, height] = [mark.getBoundingClientRect(), tip.offsetWidth, tip.offsetHeight];
  const left = Math.min((box.left + box.right - width) / 2, document.documentElement.clientWidth - width - 8);
  const top = box.top - height - 10 >= 8 ? box.top - height - 10 : Math.min(box.bottom + 10, innerHeight - height - 8);
  tip.style.left = `${Math.max(8, left)}px`;
  tip.style.top = `${top}px`;
  tip.hidden = box.bottom < 0 || box.top > innerHeight;
}

/**
 * What is under the pointer. A finger gets what is nearest.
 * @type {(chart: HTMLElement, event: PointerEvent) => Place | null}
 */
function placeAt(chart, { clientX: x, clientY: y, pointerType }) {
  /** @type {(box: DOMRect) => number} */
  const distance = (box) => Math.hypot(Math.max(box.left - x, x - box.right, 0), Math.max(box.top - y, y - box.bottom, 0));
  const boxes = all(".cells .blank, .spots rect", chart).map((own) => own.getBoundingClientRect());
  const distances = boxes.map(distance);
  const least = Math.min(...distances);
  if (least > (pointerType === "mouse" ? 0 : 60)) return null;
  if (!cellsOf(chart)) return { chart, at: distances.lastIndexOf(least) };
  const [{ left, bottom, width, height }] = boxes;
  const [across, up] = [((x - left) / width) * columns, ((bottom - y) / height) * rows].map(Math.floor);
  return { chart, at: clamped(up, rows) * columns + clamped(across, columns) };
}

/** @param {PointerEvent} event */
function follow(event) {
  const target = /** @type {Element} */ (event.target);
  const isMouse = event.pointerType === "mouse";
  if (target.closest("#pad") || (!isMouse && target.closest(".selectors"))) return;
  const chart = /** @type {HTMLElement | null} */ (target.closest(".chart"));
  pad.hidden = isMouse;
  point(chart && placeAt(chart, event));
}

/**
 * Returns whether `key` is one that moves the point.
 * @type {(chart: HTMLElement, key: string) => boolean}
 */
function step(chart, key) {
  const [at, count] = [pointed?.chart === chart ? pointed.at : 0, placesIn(chart)];
  const width = cellsOf(chart) ? columns : count;
  const [x, up] = [at % width, cellsOf(chart) ? columns : -1];
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: x > 0 ? -1 : 0, ArrowRight: x + 1 < width ? 1 : 0, ArrowUp: up, ArrowDown: -up, Home: -x, End: width - 1 - x };
  if (key === "Escape") point(null);
  if (!(key in moves)) return false;
  const next = at + moves[key];
  point({ chart, at: next === clamped(next, count) ? next : at });
  all(".pointed, .cursor", chart)[0]?.scrollIntoView({ block: "nearest" });
  return true;
}

function workCharts() {
  // Without this script the browser shows these titles itself, though only to a mouse.
  for (const title of all(".spots title")) {
    title.parentElement?.setAttribute("data-words", title.textContent ?? "");
    title.remove();
  }
  for (const chart of all(".chart")) {
    chart.tabIndex = 0;
    chart.setAttribute("aria-describedby", "how");
    chart.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.metaKey && step(chart, event.key)) event.preventDefault();
    });
  }
  addEventListener("focusin", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!target.matches(":focus-visible") || target.closest(".selectors, #pad")) return;
    // A sweep's charts share their points.
    const at = sweep?.contains(target) && pointed && sweep.contains(pointed.chart) ? pointed.at : 0;
    point(target.matches(".chart") ? { chart: target, at } : null);
  });
  for (const button of all("button", pad)) {
    button.addEventListener("click", () => pointed && step(pointed.chart, button.dataset.key ?? ""));
  }
  addEventListener("pointerdown", follow);
  addEventListener("pointermove", (event) => event.pointerType === "mouse" && follow(event));
  for (const name of ["scroll", "resize"]) addEventListener(name, () => point(pointed));
  all("#how").forEach((how) => (how.hidden = false));
}

function workSelectors() {
  selectors.forEach((select) => (select.disabled = false));
  sweep.addEventListener("change", () => {
    choose();
    remember();
  });
  // A link to a section takes the choices out of the address.
  addEventListener("hashchange", () => (location.hash.includes("=") ? recall() : remember()));
  recall();
}

/** @param {HTMLElement} table */
function showScrolling(table) {
  const show = () => {
    const spare = table.scrollWidth - table.clientWidth;
    table.parentElement?.classList.toggle("scrolls", spare > 1);
    table.parentElement?.classList.toggle("more", spare - table.scrollLeft > 1);
  };
  table.addEventListener("scroll", show);
  addEventListener("resize", show);
  show();
}

/** The largest type at which the aid fits one sheet of A4 or Letter, as far as that can be read. */
function fitAid() {
  const height = (248 / 25.4) * 96;
  for (let size = 15; size >= 6; size -= 0.25) {
    aid.style.setProperty("--fit", `${size}px`);
    if (aid.offsetHeight <= height && all(".wide").every((table) => table.scrollWidth <= table.clientWidth)) return;
  }
}

if (aid) fitAid();
if (tip) workCharts();
if (sweep) workSelectors();
all(".wide").forEach(showScrolling);
