// Files to and from this device.

import { ask, faultsOf } from "./core.js";
import { dialog, isConfirmed, tableBox, toast, upload } from "./dialogs.js";
import { bullets, button, byId, fileButton, h } from "./dom.js";
import { host } from "./host.js";
import { recent, setRecent } from "./recent.js";

/** @type {(name: string, content: Blob) => void} */
export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @type {(file: Answers["download"]) => void} */
export const downloadAnswer = ({ name, base64 }) =>
  download(name, new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));

/**
 * Saves what is in `file`, and replaces nothing unasked. It gives nothing if nothing was saved.
 * @type {(file: File) => Promise<Answers["import"] | void>}
 */
async function bringIn(file) {
  try {
    const found = await ask("import", await upload(file));
    const save = (/** @type {Texts} */ seen) => ask("save", { draft: { path: "", files: found.files }, seen });
    for (let { changed } = await save({}); Object.keys(changed).length > 0;) {
      const body = [h("p", {}, "You have other files of these names:"), bullets(Object.keys(changed))];
      if (!(await isConfirmed("Replace what you have?", body, "Replace"))) return;
      ({ changed } = await save(Object.fromEntries(Object.entries(changed).map(([name, own]) => [name, own.digest]))));
    }
    setRecent([...recent(), ...found.setUps]);
    return found;
  } catch (error) {
    toast(faultsOf(error));
  }
}

/** @type {(files: NonNullable<Host["files"]>, onChange: () => void) => Promise<void>} */
async function showFiles(files, onChange) {
  /** @type {string | undefined} */
  const path = await dialog("Saved on this device", (answer) => {
    const item = (/** @type {string} */ own) =>
      h(
        "li",
        {},
        h("span", {}, own),
        button("Remove", () => answer(own), { class: "link", "aria-label": `Remove ${own}` }),
      );
    const all = files.list();
    return {
      body: [all.length > 0 ? h("ul", { class: "files" }, all.map(item)) : h("p", {}, "Nothing yet.")],
      buttons: [],
      leave: "Close",
    };
  });
  if (!path) return;
  const body = [h("p", {}, "Only an export can bring it back.")];
  if (await isConfirmed(`Remove ${path}?`, body, "Remove")) {
    files.remove(path);
    onChange();
  }
  return showFiles(files, onChange);
}

/** @type {(onChange: () => void) => Tag} */
export function transfer(onChange) {
  const { files } = host;
  const take = async (/** @type {File[]} */ ...chosen) => {
    /** @type {Answers["import"][]} */
    const all = [];
    toast([]);
    for (const file of chosen) {
      const found = await bringIn(file);
      if (found) all.push(found);
    }
    if (all.length === 0) return;
    const [names, setUps, skipped] = [
      all.flatMap((own) => Object.keys(own.files)),
      all.flatMap((own) => own.setUps),
      all.flatMap((own) => own.skipped),
    ];
    onChange();
    const body = [
      bullets([...names, ...(setUps.length > 0 ? [`recent set-ups: ${setUps.length}`] : [])]),
      skipped.length > 0 && h("p", {}, `Left out, since they are not scenarios, rules or tables: ${skipped.join(", ")}.`),
    ];
    dialog("Imported", () => ({ body, buttons: [], leave: "Close" }));
  };
  const give = () => ask("export", { setUps: recent() }).then(downloadAnswer, (error) => toast(faultsOf(error)));
  return h(
    "div",
    { class: "row" },
    button("Export", give, { title: "Saved tables, scenarios and recent set-ups, as a zip" }),
    fileButton("Import…", "import", take, true),
    files && button("Files", () => showFiles(files, onChange)),
  );
}

/** What was pasted, until it has been kept. */
let unkept = "";

/**
 * Asks for a table, saves it beside the other `tables`, and gives its path.
 * @type {(tables: string[]) => Promise<string | undefined>}
 */
export async function pasteTable(tables) {
  /** @type {File | undefined} */
  const file = await dialog("Your game's table", (answer) => {
    const { box, chooser, pasted } = tableBox("paste", answer);
    const free = ["my-table", ...tables.map((_, at) => `my-table-${at + 2}`)].find((own) => !tables.includes(`${own}.csv`));
    const typed = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id)).value;
    const keep = () => {
      unkept = typed("paste");
      pasted(`${typed("table-name") || free}.csv`);
    };
    const name = h("input", { id: "table-name", "aria-label": "A name for it", placeholder: free });
    box.props.value = unkept;
    return { body: [box, name], buttons: [chooser, button("Keep it", keep, { class: "main" })] };
  });
  const [path] = Object.keys((file && (await bringIn(file))?.files) ?? {});
  if (path) unkept = "";
  return path;
}
