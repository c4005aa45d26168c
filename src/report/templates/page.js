"use strict";
// Shows values under the pointer, and works a sweep's selectors. Every text and shade is looked
// up: crtlab has worded the numbers and told differences from noise.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const texts = (list) => all("li", list).map((item) => item.textContent);
const chosen = (id) => document.getElementById(id)?.value ?? "";
const tip = document.getElementById("tip");
const sweep = document.getElementById("sweep");
const sides = all(".side").map((side) => ({ name: side.title, labels: texts(side) }));
const parsed = new Map();

function shadings(panel) {
  if (!parsed.has(panel)) parsed.set(panel, JSON.parse(panel.querySelector("script").textContent));
  return parsed.get(panel);
}

// The point at the lower left of the maps.
function start() {
  return all("[data-stride]").reduce((sum, axis) => sum + axis.selectedIndex * axis.dataset.stride, 0);
}

function paint(map) {
  const { colors, entries, cells } = shadings(map.closest(".panel"))[map.dataset.kind];
  const [columns, rows] = sides.map((side) => side.labels.length);
  const [own, first] = [cells[map.dataset.variant], start()];
  const outlines = colors.map(() => "");
  for (let at = 0; at < columns * rows; at++) {
    const shade = entries[own[first + at]][1];
    const x = at % columns;
    if (shade !== null) outlines[shade] += `M${x} ${rows - 1 - (at - x) / columns}h1v1H${x}`;
  }
  all("path", map).forEach((path, shade) => path.setAttribute("d", outlines[shade]));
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
}

// Marks the cell under the pointer in every map, and tells what each variant has there.
function cellWords(map, event) {
  const [columns, rows] = sides.map((side) => side.labels.length);
  const box = map.querySelector(".blank").getBoundingClientRect();
  const part = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const x = part((event.clientX - box.left) / box.width, columns);
  const y = part((box.bottom - event.clientY) / box.height, rows);
  for (const cursor of all(".panel:not([hidden]) .cursor")) {
    cursor.setAttribute("x", x);
    cursor.setAttribute("y", rows - 1 - y);
  }
  const { values, changes } = shadings(map.closest(".panel"));
  const at = start() + y * columns + x;
  const text = ({ entries, cells }, variant) => entries[cells[variant][at]][0];
  const lines = texts(document.getElementById("names")).map(
    (name, variant) => `${name}: ${text(values, variant)}` + (variant ? ` (${text(changes, variant)})` : ""),
  );
  const place = [x, y].map((index, side) => `${sides[side].name} = ${sides[side].labels[index]}`);
  return [place.join(", "), ...lines].join("\n");
}

function point(event) {
  const map = event.target.closest?.(".cells");
  const words = map ? cellWords(map, event) : event.target.dataset?.words;
  sweep?.classList.toggle("pointing", Boolean(map));
  tip.hidden = !words;
  if (!words) return;
  tip.textContent = words;
  const [width, height] = [tip.offsetWidth, tip.offsetHeight];
  const left = Math.min(event.clientX + 14, document.documentElement.clientWidth - width - 8);
  const above = event.clientY - height - 16;
  tip.style.left = `${Math.max(8, left)}px`;
  tip.style.top = `${above >= 8 ? above : event.clientY + 20}px`;
}

// Without this script the browser shows these titles itself, though not to a finger.
for (const title of all(".spots title")) {
  title.parentNode.dataset.words = title.textContent;
  title.remove();
}
addEventListener("pointermove", point);
addEventListener("pointerdown", point);
addEventListener("scroll", () => (tip.hidden = true));
if (sweep) {
  all("select").forEach((select) => (select.disabled = false));
  sweep.addEventListener("change", choose);
  choose();
}
