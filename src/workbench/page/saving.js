// Saves the open scenario to the folder.

import { dialog, toast } from "./dialogs.js";
import { bullets, button, byId, h } from "./dom.js";
import { isUnsaved } from "./kept.js";
import { ask, faultsOf } from "./core.js";

/** @typedef {import("./work.js").Work} Work */

/** @type {(work: Work) => Promise<void>} */
export async function save(work) {
  await work.settled();
  if (work.isBehind) return toast(work.trouble);
  const answer = await ask("save", { draft: work.draft, seen: work.seen }).catch((error) => toast(faultsOf(error)));
  if (!answer) return;
  Object.assign(work.disk, answer.saved);
  const names = Object.keys(answer.changed);
  const choice = names.length > 0 ? await whichToKeep(names) : undefined;
  if (choice === "copy") return saveAs(work);
  if (choice) Object.assign(work.disk, answer.changed);
  if (choice === "mine") return save(work);
  const theirs = Object.fromEntries(names.map((name) => [name, answer.changed[name].text ?? ""]));
  work.do(choice === "theirs" ? { texts: theirs } : {});
}

/** @type {(names: string[]) => Promise<string | undefined>} */
const whichToKeep = (names) =>
  dialog("The folder has another version", (answer) => ({
    body: [
      h("p", {}, "Nothing was saved. These were written by something else since the workbench read them:"),
      bullets(names),
      h("p", {}, "If you take the folder's, Undo brings yours back."),
    ],
    buttons: [
      names.every((name) => name.endsWith(".toml")) && button("Save mine as…", () => answer("copy")),
      button("Take the folder's", () => answer("theirs")),
      button("Overwrite with mine", () => answer("mine")),
    ],
  }));

/** @type {(work: Work) => Promise<void>} */
export async function saveAs(work) {
  const shared = Object.keys(work.draft.files).filter((name) => name !== work.path && work.disk[name]);
  /** @type {string | undefined} */
  const text = await dialog("Save the scenario as", (answer) => {
    const done = () => answer(/** @type {HTMLInputElement} */ (byId("new-name")).value.trim().replace(/\.toml$/, ""));
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      done();
    };
    return {
      body: [
        h("input", {
          id: "new-name",
          "aria-label": "Name",
          placeholder: "A name, such as second-draft",
          autofocus: true,
          onkeydown,
        }),
        h("p", {}, "It goes beside the old one, and the two share their tables and rules."),
        shared.length > 0 && h("p", {}, h("b", {}, `So your changes to these are saved for both: ${shared.join(", ")}.`)),
      ],
      buttons: [button("Save", done, { class: "main" })],
    };
  });
  if (text === undefined) return;
  await work.settled();
  const edit = { do: "rename", text };
  const view = await ask("view", { draft: work.draft, edit }).catch((error) => toast(faultsOf(error)));
  if (!view) return;
  const other = work.keeper.find(view.draft.path);
  if (other && other.path !== work.path && isUnsaved(other)) {
    return toast([{ cause: `${other.path} has unsaved work of its own`, cure: "Choose another name" }]);
  }
  work.do({ edit });
  return save(work);
}
