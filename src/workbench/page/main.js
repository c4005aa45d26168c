// Shows the screen that the address names.

import { Bench, showHint } from "./bench.js";
import { address, byId, draw, faultWords, h } from "./dom.js";
import { Keeper, isUnsaved } from "./kept.js";
import { ask, faultsOf } from "./core.js";
import { host } from "./host.js";
import { Player } from "./player.js";
import { latest } from "./recent.js";
import { carried, fromLink } from "./setup.js";
import { isKeeping } from "./storage.js";
import { Start } from "./start.js";
import { Work } from "./work.js";

/** @type {Start | Bench | Player | undefined} */
let screen;
/** @type {Keeper | undefined} */
let keeper;
let [isDrawing, isOutOfDate] = [false, false];

/** @type {Router} */
const router = {
  link(words) {
    const token = address().get("token");
    return `#${[token && new URLSearchParams({ token }), typeof words === "string" ? words : new URLSearchParams(words)].filter(Boolean).join("&")}`;
  },
  redraw,
  reload: show,
};

/** On a server's workbench, the folder keeps what the browser cannot. */
const unkept = () =>
  !isKeeping() &&
  (host.isDevice || screen instanceof Player) &&
  h(
    "div",
    { class: "banner", role: "alert" },
    faultWords({
      cause: "This browser's storage is not available, or is full",
      cure: `${host.isDevice ? "Tables, scenarios and set-ups" : "Recent set-ups"} go when you close the page. Export them to keep them`,
    }),
  );

function redraw() {
  // Drawing can take the focus from a box, whose handler then asks for another drawing.
  isOutOfDate = true;
  if (isDrawing) return;
  isDrawing = true;
  try {
    while (isOutOfDate && screen) {
      isOutOfDate = false;
      const focused = document.activeElement;
      draw(byId("app"), [unkept(), ...screen.view()]);
      // The keyboard must go on from somewhere when a button has done its work and gone.
      if (focused && !focused.isConnected)
        /** @type {HTMLElement | null} */ (
          document.getElementById("cell") ?? document.querySelector("#editor, #controls")
        )?.focus({ preventScroll: true });
    }
  } finally {
    isDrawing = false;
  }
}

async function show() {
  const here = location.hash;
  if (!(screen instanceof Start)) screen?.close();
  screen = undefined;
  draw(byId("app"), [h("p", { class: "starting" }, "Starting crtlab…")]);
  const overview = await ask("start").catch((error) =>
    draw(byId("app"), [h("div", { class: "banner", role: "alert" }, faultWords(faultsOf(error)[0]))]),
  );
  if (!overview || here !== location.hash || screen) return;
  // One that has been at work knows better than the folder, which may not have heard yet.
  if (keeper?.folder !== overview.folder) keeper = new Keeper(overview.folder, overview.kept);
  const path = address().get("open");
  const isPlayersFirst = !address().has("open") && (host.carried || matchMedia("(max-width: 640px)").matches);
  if (path) screen = open(path, keeper, overview.scenarios);
  else if (address().has("play")) screen = new Player(fromLink(address()), keeper, router);
  else
    screen = isPlayersFirst
      ? new Player((!host.carried && latest()) || { ...carried, files: {} }, keeper, router)
      : new Start(overview, keeper, router);
  document.title = path ? `${path} · crtlab` : screen instanceof Player ? "crtlab" : "crtlab workbench";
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
    if (work.path !== address().get("open")) history.replaceState(null, "", router.link({ open: work.path }));
    redraw();
  };
  return new Bench(work, router.link({ open: "" }));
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
