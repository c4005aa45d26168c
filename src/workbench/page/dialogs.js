// Questions that need an answer, and brief notices.

import { button, byId, draw, faultWords, fileButton, h } from "./dom.js";
import { ask, faultsOf } from "./core.js";

const TOAST_TIME = 9000;
let toastTimer = 0;

/** @param {Fault[]} faults */
export function toast(faults) {
  const words = faults.slice(0, 3).map((fault) => h("p", {}, faultWords(fault), fault.place && h("small", {}, fault.place)));
  draw(byId("toast"), faults.length ? [h("div", {}, words), button("×", () => toast([]), { "aria-label": "Close" })] : []);
  clearTimeout(toastTimer);
  if (faults.length) toastTimer = setTimeout(() => toast([]), TOAST_TIME);
}

/**
 * `content` is given the means to answer. Escape, and the button `leave`, answer with nothing.
 * @template T
 * @param {string} title
 * @param {(answer: (value: T) => void) => {body?: Child[], buttons: Child[], leave?: string}} content
 * @returns {Promise<T | undefined>}
 */
export function dialog(title, content) {
  const box = /** @type {HTMLDialogElement} */ (byId("dialog"));
  // Saving twice in quick succession asks the same thing twice.
  if (box.open) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    /** @param {T} [value] */
    const answer = (value) => {
      box.close();
      draw(box, []);
      resolve(value);
    };
    const { body = [], buttons, leave = "Cancel" } = content(answer);
    const cancel = button(leave, () => answer(), { autofocus: true });
    draw(box, [h("h2", { id: "dialog-title" }, title), ...body, h("div", { class: "row end" }, cancel, buttons)]);
    box.oncancel = () => answer();
    box.showModal();
  });
}

/** Asks before `deed`, which cannot be undone. @type {(title: string, body: Child[], deed: string) => Promise<true | undefined>} */
export const isConfirmed = (title, body, deed) =>
  dialog(title, (answer) => ({ body, buttons: [button(deed, () => answer(true))] }));

/** @type {(file: File) => Promise<{name: string, base64: string}>} */
export async function upload(file) {
  // The core refuses a file that is this long, and says so.
  const bytes = new Uint8Array(await file.slice(0, 5 << 20).arrayBuffer());
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/**
 * A table that was pasted or dropped, as CSV. Of a workbook's sheets, the user picks one.
 * @type {(file: File) => Promise<TableText | undefined>}
 */
export async function readTable(file) {
  const { sheets } = await ask("sheets", await upload(file));
  if (sheets.length === 1) return sheets[0];
  return dialog("Which sheet has the table?", (answer) => ({
    body: [
      h(
        "div",
        { class: "row" },
        sheets.map((sheet) => button(sheet.name, () => answer(sheet))),
      ),
    ],
    buttons: [],
  }));
}

/**
 * A box with the id `id` to paste a table into. A file may be dropped on it, or chosen.
 * @type {(id: string, take: (file: File) => void) => {box: Tag, chooser: Tag, pasted: (name: string) => void}}
 */
export function tableBox(id, take) {
  const ondrop = (/** @type {DragEvent} */ event) => event.dataTransfer?.files[0] && take(event.dataTransfer.files[0]);
  const placeholder =
    "Copy the table in your spreadsheet, with its headings, and paste it here. Or drop a .csv, .xlsx or .ods file.";
  return {
    box: h("textarea", {
      id,
      class: "paste",
      "aria-label": "A table from a spreadsheet",
      placeholder,
      spellcheck: "false",
      ondrop,
    }),
    chooser: fileButton("Choose a file…", `${id}-file`, take),
    pasted: (name) => take(new File([/** @type {HTMLTextAreaElement} */ (byId(id)).value], name)),
  };
}

/** @returns {Promise<TableText | void>} */
export async function askForTable() {
  /** @type {File | undefined} */
  const file = await dialog("Replace the whole table", (answer) => {
    const { box, chooser, pasted } = tableBox("whole", answer);
    box.props.autofocus = true;
    return { body: [box], buttons: [chooser, button("Replace", () => pasted("the pasted table"), { class: "main" })] };
  });
  return file && readTable(file).catch((error) => toast(faultsOf(error)));
}
