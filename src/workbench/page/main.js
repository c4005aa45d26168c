// Shows the screen that the address names.

import { Bench, showHint } from "./bench.js";
import { byId, draw, faultWords, h } from "./dom.js";
import { Keeper, isUnsaved } from "./kept.js";
import { address, ask, faultsOf } from "./server.js";
import { Start } from "./start.js";
import { Work } from "./work.js";

/** @type {Start | Bench | undefined} */
let screen;
/** @type {Keeper | undefined} */
let keeper;
let [isDrawing, isOutOfDate] = [false, false];

/** @type {(path?: string) => string} */
const link = (path) => `#${new URLSearchParams({ token: address().get("token") ?? "", ...(path ? { open: path } : {}) })}`;

function redraw() {
  // Drawing can take the focus from a box, whose handler then asks for another drawing.
  isOutOfDate = true;
  if (isDrawing) return;
  isDrawing = true;
  try {
    while (isOutOfDate && screen) {
      isOutOfDate = false;
      const focused = document.activeElement;
      draw(byId("app"), screen.view());
      // The keyboard must go on from somewhere when a button has done its work and gone.
      if (focused && !focused.isConnected)
        (document.getElementById("cell") ?? document.getElementById("editor"))?.focus({ preventScroll: true });
    }
  } finally {
    isDrawing = false;
  }
}

async function show() {
  const here = location.hash;
  if (screen instanceof Bench) screen.close();
  screen = undefined;
  draw(byId("app"), []);
  const overview = await ask("start").catch((error) =>
    draw(byId("app"), [h("div", { class: "banner", role: "alert" }, faultWords(faultsOf(error)[0]))]),
  );
  if (!overview || here !== location.hash) return;
  // One that has been at work knows better than the folder, which may not have heard yet.
  if (keeper?.folder !== overview.folder) keeper = new Keeper(overview.folder, overview.kept);
  const path = address().get("open");
  document.title = path ? `${path} · crtlab` : "crtlab workbench";
  screen = path ? open(path, keeper, overview.scenarios) : new Start(overview, keeper, { link, redraw });
  redraw();
}

/** @type {(path: string, keeper: Keeper, inFolder: Named[]) => Bench} */
function open(path, keeper, inFolder) {
  // An example that was only looked at must not hide a file that has since taken its name.
  const kept = keeper.find(path);
  const isWanted = kept && (isUnsaved(kept) || inFolder.every((own) => own.name !== path));
  const work = new Work(
    keeper,
    isWanted ? kept : { path, files: {}, seen: {}, queue: [], look: kept?.look ?? {}, isTouched: false },
  );
  work.do({});
  work.onChange = () => {
    if (work.path !== address().get("open")) history.replaceState(null, "", link(work.path));
    redraw();
  };
  return new Bench(work, link());
}

addEventListener("hashchange", show);
addEventListener("focusin", showHint);
addEventListener("keydown", (event) => screen instanceof Bench && screen.shortcut(event));
// Its files may have been changed in another program.
addEventListener("focus", () => screen instanceof Bench && screen.work.do({}));
addEventListener("pagehide", () => screen instanceof Bench && screen.table.grid.commit());
addEventListener("beforeunload", (event) => keeper?.hasFailed && event.preventDefault());
// The same scenario in another tab is the same work.
addEventListener("storage", ({ key, newValue }) => {
  const kept = keeper?.read(key, newValue);
  if (screen instanceof Bench && kept?.path === screen.work.path) screen.work.follow(kept);
});
// A browser would leave the page for a file that is dropped on it.
for (const name of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (name === "drop" && file && screen instanceof Start) screen.drop(file);
  });
}
show();
