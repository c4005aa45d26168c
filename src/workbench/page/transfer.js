// Files to and from this device.

import { ask, faultsOf } from "./core.js";
import { dialog, toast, upload } from "./dialogs.js";
import { button, fileButton, h } from "./dom.js";
import { recent, setRecent } from "./setup.js";

/** @type {(name: string, content: Blob) => void} */
export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @type {(file: Answers["download"]) => void} */
export const downloadAnswer = ({ name, base64 }) =>
  download(name, new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));

/** @type {(names: string[]) => Tag} */
const list = (names) =>
  h(
    "ul",
    {},
    names.map((name) => h("li", {}, name)),
  );

/**
 * Saves what is in `file`, and replaces nothing unasked. It gives nothing if nothing was saved.
 * @type {(file: File) => Promise<Answers["import"] | void>}
 */
export async function bringIn(file) {
  try {
    const found = await ask("import", await upload(file));
    const save = (/** @type {Texts} */ seen) => ask("save", { draft: { path: "", files: found.files }, seen });
    for (let { changed } = await save({}); Object.keys(changed).length > 0;) {
      const isWanted = await dialog("Replace what you have?", (answer) => ({
        body: [h("p", {}, "You have other files of these names:"), list(Object.keys(changed))],
        buttons: [button("Replace", () => answer(true))],
      }));
      if (!isWanted) return;
      ({ changed } = await save(Object.fromEntries(Object.entries(changed).map(([name, own]) => [name, own.digest]))));
    }
    setRecent([...recent(), ...found.setUps]);
    return found;
  } catch (error) {
    toast(faultsOf(error));
  }
}

/** @type {(onImport: () => void) => Tag} */
export function transfer(onImport) {
  const take = async (/** @type {File} */ file) => {
    const found = await bringIn(file);
    if (!found) return;
    const { files, setUps, skipped } = found;
    onImport();
    const body = [
      list([...Object.keys(files), ...(setUps.length > 0 ? [`recent set-ups: ${setUps.length}`] : [])]),
      skipped.length > 0 && h("p", {}, `Left out, since they are not scenarios, rules or tables as text: ${skipped.join(", ")}.`),
    ];
    dialog("Imported", () => ({ body, buttons: [], leave: "Close" }));
  };
  const give = () => ask("export", { setUps: recent() }).then(downloadAnswer, (error) => toast(faultsOf(error)));
  return h(
    "div",
    { class: "row" },
    button("Export", give, { title: "Saved tables, scenarios and recent set-ups, as a zip" }),
    fileButton("Import…", "import", take),
  );
}
