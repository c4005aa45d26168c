// A player's set-up as a link. Whatever a link says is only text for the core to check.

import { host } from "./host.js";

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
