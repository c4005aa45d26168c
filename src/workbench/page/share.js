// Sends a set-up to someone else: as a link, or inside a copy of the page.

import { dialog } from "./dialogs.js";
import { boxOf, button, byId, h } from "./dom.js";
import { host } from "./host.js";
import { toLink } from "./setup.js";
import { download } from "./transfer.js";

/** @type {(setUp: SetUp) => void} */
export function saveCopy(setUp) {
  const name = setUp.question.replace(/^.*\/|\.\w+$/g, "");
  if (host.copy) download(`crtlab-${name}.html`, new Blob([host.copy(toLink(setUp))], { type: "text/html" }));
}

/**
 * A link leaves out the owner's printed tables, which may not be his to pass around.
 * @type {(setUp: SetUp, odds: Answers["odds"]) => void}
 */
export function share(setUp, { needs, tables }) {
  const isHosted = host.isDevice && location.protocol.startsWith("http");
  const link = `${isHosted ? location.href.split("#")[0] : ""}#${toLink({ ...setUp, files: needs })}`;
  const [needed, owned] = [needs, tables].map((own) => Object.keys(own).join(", "));
  const copyLink = async (/** @type {Event} */ event) => {
    const pressed = boxOf(event);
    /** @type {HTMLTextAreaElement} */ (byId("link")).select();
    pressed.textContent = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link))
      .then(
        () => "Copied",
        () => "Copy it from the box",
      );
  };
  dialog("Share this set-up", (close) => ({
    body: [
      h("textarea", { id: "link", "aria-label": "The link", readonly: true, rows: 4, value: link }),
      !isHosted &&
        h("p", {}, "This page has no address that others can open. Put the above at the end of the address of any crtlab page."),
      needed && h("p", {}, `The link holds ${needed}.`),
      owned &&
        h("p", {}, `It does not hold your own tables (${owned}), so others will see the odds on theirs, or on the stand-ins.`),
      host.copy &&
        h(
          "p",
          {},
          `A copy is this whole page as one file, which opens on this set-up${owned ? " and has your tables inside" : ""}.`,
        ),
    ],
    buttons: [
      host.copy && button("Save a copy", () => close(saveCopy({ ...setUp, files: { ...needs, ...tables } }))),
      h("button", { type: "button", class: "main", onclick: copyLink }, "Copy the link"),
    ],
    leave: "Close",
  }));
}
