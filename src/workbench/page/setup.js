// A player's set-up as a link, and the recent ones. Whatever a link says is only text for the core to check.

import { host } from "./host.js";
import { recall, remember } from "./storage.js";

const RECENT = "crtlab set-ups";
const MOST = 50;
/** One that stood for a shorter time was only on the way to the next. */
const AT_REST = 10_000;

/** A long link is easily cut short, and half a table may still be read. @type {(files: Texts) => number} */
const sizeOf = (files) => Object.entries(files).flat().join("").length;

/** @type {(words: URLSearchParams) => SetUp} */
export function fromLink(words) {
  const under = (/** @type {string} */ prefix) =>
    Object.fromEntries(
      [...words].filter(([key]) => key.startsWith(prefix)).map(([key, text]) => [key.slice(prefix.length), text]),
    );
  const [a, b] = [under("a."), under("b.")];
  const hasTwo = words.has("b") || Object.keys(b).length > 0;
  const files = under("file.");
  const isCut = words.has("size") && Number(words.get("size")) !== sizeOf(files);
  return { question: words.get("play") ?? "", plans: hasTwo ? [a, { ...a, ...b }] : [a], files: isCut ? {} : files, isCut };
}

/**
 * What follows the `#`. It has no character that is special in HTML but `&`.
 * @type {(setUp: SetUp, title?: string) => string}
 */
export function toLink({ question, plans: [a = {}, b], files }, title) {
  const under = (/** @type {string} */ prefix, /** @type {Texts} */ texts) =>
    Object.entries(texts).map(([key, text]) => [prefix + key, text]);
  const differences = b
    ? Object.keys({ ...a, ...b })
        .filter((key) => a[key] !== b[key])
        .map((key) => [`b.${key}`, b[key] ?? ""])
    : [];
  const second = b && differences.length === 0 ? [["b", ""]] : differences;
  const all = [
    ["play", question],
    ...(sizeOf(files) ? [["size", String(sizeOf(files))]] : []),
    ...under("a.", a),
    ...second,
    ...under("file.", files),
    ...(title ? [["title", title]] : []),
  ];
  return String(new URLSearchParams(all)).replaceAll("%2C", ",");
}

export const carried = fromLink(new URLSearchParams(host.carried));

/** Their links, the newest first. */
export const recent = () => recall(RECENT).split("\n").filter(Boolean);

/**
 * The last set-up of a game's `question`, or of any. One for a scenario would hide what has since been changed in it.
 * @type {(question?: string) => SetUp | undefined}
 */
export const latest = (question) =>
  recent()
    .map((link) => fromLink(new URLSearchParams(link)))
    .find((own) => (question ?? own.question) === own.question && !own.question.endsWith(".toml") && !sizeOf(own.files));

/** @type {(links: string[]) => void} */
export const setRecent = (links) => remember(RECENT, [...new Set(links)].slice(0, MOST).join("\n"));

let last = { link: "", question: "", time: 0 };

/** @type {(setUp: SetUp, title: string) => void} */
export function addRecent(setUp, title) {
  const [link, all] = [toLink(setUp, title), recent()];
  if (link === last.link) return;
  const passing = last.question === setUp.question && Date.now() - last.time < AT_REST && last.link;
  // One that was in the list before has stood already.
  last = { link, question: setUp.question, time: all.includes(link) ? 0 : Date.now() };
  setRecent([link, ...all.filter((own) => own !== passing)]);
}
