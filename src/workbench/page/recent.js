// The player's recent set-ups.

import { dialog } from "./dialogs.js";
import { button, h } from "./dom.js";
import { fromLink, toLink } from "./setup.js";
import { recall, remember } from "./storage.js";

const RECENT = "crtlab set-ups";
const MOST = 50;
/** One that stood for a shorter time was only on the way to the next. */
const AT_REST = 10_000;

/** Their links, the newest first. */
export const recent = () => recall(RECENT).split("\n").filter(Boolean);

/**
 * The last set-up of a game's `question`, or of any. One for a scenario would hide what has since been changed in it.
 * @type {(question?: string) => SetUp | undefined}
 */
export const latest = (question) =>
  recent()
    .map((link) => fromLink(new URLSearchParams(link)))
    .find(
      (own) =>
        (question ?? own.question) === own.question && !own.question.endsWith(".toml") && Object.keys(own.files).length === 0,
    );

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

/** @param {Router} router */
export function showRecent(router) {
  dialog("Recent set-ups", (close) => {
    const item = (/** @type {string} */ link) => {
      const words = new URLSearchParams(link);
      const setUp = fromLink(words);
      const about = [
        setUp.plans.length > 1 && "two plans",
        ...Object.entries(setUp.plans[0]).map(([name, text]) => text && `${name.replaceAll("_", " ")} ${text}`),
      ]
        .filter(Boolean)
        .join(" · ");
      return h(
        "li",
        {},
        h(
          "a",
          { href: router.link(toLink(setUp)), onclick: () => close(true) },
          h("b", {}, words.get("title") ?? setUp.question),
          h("small", {}, about),
        ),
      );
    };
    const all = recent();
    return {
      body: [
        all.length > 0 ? h("ul", { class: "files" }, all.map(item)) : h("p", {}, "None yet. Each that you set is kept here."),
      ],
      buttons: [all.length > 0 && button("Forget them all", () => close(setRecent([])))],
      leave: "Close",
    };
  });
}
