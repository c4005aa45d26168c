// node pack.cjs CORE.wasm FOLDER: the workbench's page and the core as one file, and the files for a host.

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { brotliCompressSync, constants } = require("node:zlib");
const { Resvg, initWasm } = require("@resvg/resvg-wasm");
const esbuild = require("esbuild");

const MOST_BYTES = 3_000_000;
const PAGE = path.join(__dirname, "../src/workbench/page");
const COLOR = "#005a8e";
const ICON_SIZES = [192, 512];

/** A browser reads line ends this way before it checks a script's hash. @type {(...parts: string[]) => string} */
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8").replaceAll("\r\n", "\n");

/** @type {(script: string) => string} */
const allowed = (script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`;

async function script() {
  /** @type {esbuild.Plugin} */
  const offline = {
    name: "offline",
    setup(build) {
      build.onResolve({ filter: /^\.\/host\.js$/ }, () => ({ path: path.join(__dirname, "host.js") }));
      build.onResolve({ filter: /^worker-source$/ }, () => ({ path: "worker.js", namespace: "text" }));
      build.onLoad({ filter: /./, namespace: "text" }, (file) => ({ contents: read(__dirname, file.path), loader: "text" }));
    },
  };
  const entryPoints = [path.join(PAGE, "main.js")];
  const { outputFiles } = await esbuild.build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    plugins: [offline],
    nodePaths: [process.env.NODE_PATH ?? ""],
  });
  return outputFiles[0].text;
}

/** @type {(core: Buffer) => Promise<string>} */
async function page(core) {
  const code = await script();
  // The results are a report in a frame, which inherits this.
  const policy =
    `default-src 'none'; script-src ${allowed(code)} ${allowed(read(PAGE, "../../report/templates/page.js"))} 'wasm-unsafe-eval'; ` +
    "style-src 'unsafe-inline'; img-src data: 'self'; worker-src blob: 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'";
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<meta name="set-up" content="">\n<meta name="theme-color" content="${COLOR}">\n`;
  const data = (/** @type {string} */ id, /** @type {Buffer} */ bytes) =>
    `<script id="${id}" type="text/plain">${bytes.toString("base64")}</script>\n`;
  const end =
    data("core", brotliCompressSync(core, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } })) +
    data("brotli", fs.readFileSync(require.resolve("brotli-dec-wasm/web/bg.wasm"))) +
    `<script type="module">${code}</script>\n`;
  return read(PAGE, "index.html")
    .replace(/<script .*\n/, "")
    .replace("<title>", (own) => head + own)
    .replace("icon.svg", () => `data:image/svg+xml,${encodeURIComponent(read(PAGE, "icon.svg"))}`)
    .replace(/<link rel="stylesheet" href="(.*)">/g, (_, name) => `<style>\n${read(PAGE, name)}</style>`)
    .replace("</body>", (own) => end + own);
}

/** @type {(wasm: string, folder: string) => Promise<void>} */
async function pack(wasm, folder) {
  const html = await page(fs.readFileSync(wasm));
  const bytes = Buffer.byteLength(html);
  if (bytes >= MOST_BYTES) throw new Error(`the page has ${bytes} bytes, and must have under ${MOST_BYTES}`);
  await initWasm(fs.readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));
  const icon = (/** @type {number} */ value) =>
    new Resvg(read(PAGE, "icon.svg"), { background: COLOR, fitTo: { mode: "width", value } }).render().asPng();
  // With no `start_url`, the home screen would open on the set-up that was showing when it was added.
  const manifest = {
    name: "crtlab",
    start_url: "crtlab.html",
    display: "standalone",
    theme_color: COLOR,
    icons: ICON_SIZES.map((size) => ({ src: `crtlab-${size}.png`, sizes: `${size}x${size}`, type: "image/png" })),
  };
  const files = {
    "crtlab.html": html,
    "crtlab-offline.js": read(__dirname, "offline.js"),
    "crtlab.webmanifest": JSON.stringify(manifest, null, 2),
    ...Object.fromEntries(ICON_SIZES.map((size) => [`crtlab-${size}.png`, icon(size)])),
  };
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  console.log(`Wrote ${path.join(folder, "crtlab.html")}, ${(bytes / 1e6).toFixed(2)} MB`);
}

pack(process.argv[2], process.argv[3]).catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
