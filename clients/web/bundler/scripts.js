// Bundles the client's scripts. Each file holds all that it needs, so loading one never leads to
// another: a round trip costs more than the little code that files then have in common.

import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const web = fileURLToPath(new URL("..", import.meta.url));

/** For each `view` that a scene can ask for, its folder in src/views. */
export const VIEWS = { meadow: "meadow", 404: "lake", strip: "strip", fireflies: "fireflies" };

const ELEMENT = "src/element/embed.ts";
const PAGE = "page/page.ts";
const OWN_FILES = join(web, "src/link/own_files.ts");
const ALL_WIDGETS = ["widgets_list"];
const MEADOW = [...ALL_WIDGETS, "widgets_objects_objects"];

/**
 * The element comes in several cuts. Each can show any scene, but already holds the `import()`s that
 * a certain one needs, which saves that scene a file. page/embed.ts and page.html choose among them.
 */
const CUTS = {
  element: [ELEMENT, ALL_WIDGETS],
  "element-meadow": [ELEMENT, MEADOW],
  "element-strip": [ELEMENT, ["widgets_people"]],
  "element-bare": [ELEMENT, []],
  page: [PAGE, ALL_WIDGETS],
  "page-meadow": [PAGE, MEADOW],
};

/** The code of a view's file, which serves both as a worker and as a module. */
const viewEntry = (path) => `
  import { runnerOf, serve } from "./src/drawing/runner";
  import { createView } from ${JSON.stringify(path)};
  export const runView = runnerOf(createView);
  if (!self.document) serve(runView, createView.isSupported);`;

/** A style sheet that a script imports becomes a minified string, for a shadow root to adopt. */
const styleSheetsAsText = {
  name: "style sheets as text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await minifyStyle(readFileSync(path)),
      loader: "text",
    }));
  },
};

/** The meadow's shaders are all its own, and three.js cannot shake off those of its materials. */
const threeWithoutShaders = {
  name: "three.js without its shaders",
  setup(bundler) {
    const path = join(web, "node_modules/three/src/Three.js");
    bundler.onResolve({ filter: /^three$/ }, () => ({ path }));
    bundler.onLoad({ filter: /three[\\/]src[\\/].*\.glsl\.js$/ }, () => ({
      contents: 'export const vertex = "", fragment = ""; export default "";',
    }));
  },
};

/**
 * Makes each `import()` a download, and calls `found(name, path)` for it. One that is `held` becomes a
 * plain import instead: left as it is, it would have esbuild wrap every module that it reaches.
 */
const lazyImports = (held, found) => ({
  name: "lazy imports",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const imports = new Set();
      const code = readFileSync(path, "utf8").replace(/\bimport\("(\.[^"]+)"\)/g, (_, named) => {
        const target = join(dirname(path), named);
        const name = relative(join(web, "src"), target).replace(/\W+/g, "_");
        if (held.includes(name)) {
          imports.add(`import * as ${name} from "${named}";`);
          return `Promise.resolve(${name})`;
        }
        found(name, target);
        imports.add(`import { importFile } from ${JSON.stringify(OWN_FILES)};`);
        return `importFile("${name}")`;
      });
      return { contents: [...imports, code].join(""), loader: "ts" };
    });
  },
});

export async function minifyStyle(css) {
  return (await transform(css, { loader: "css", minify: true })).code;
}

async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "eof",
    metafile: true,
    define: { global: "globalThis" }, // canvg's timer looks for Node's name in a worker
    write: false,
    ...options,
  });
  // A licence travels with its code, and three.js's sources do not name theirs.
  const hasThree = Object.keys(metafile.inputs).some((path) => path.includes("/three/src/"));
  const licence = hasThree && readFileSync(join(web, "node_modules/three/LICENSE"));
  return outputFiles[0].text + (licence ? `/*! three.js: ${licence}*/\n` : "");
}

/** The code of each file that is served from assets/, by its name. */
export async function bundleScripts() {
  const started = new Map();
  const start = (name, input, held = []) => {
    const plugins = [
      styleSheetsAsText,
      threeWithoutShaders,
      lazyImports(held, (lazy, path) => start(lazy, { entryPoints: [path] })),
    ];
    if (!started.has(name)) started.set(name, bundle({ ...input, plugins }));
  };
  for (const [name, [path, held]] of Object.entries(CUTS))
    start(name, { entryPoints: [path] }, held);
  for (const [view, folder] of Object.entries(VIEWS)) {
    const contents = viewEntry(`./src/views/${folder}/index`);
    start(`view-${view}`, { stdin: { contents, resolveDir: web } });
  }
  const scripts = [];
  for (const [name, code] of started) scripts.push([name, await code]); // it grows meanwhile
  return new Map(scripts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function bundleConsoleScript() {
  return bundle({ entryPoints: ["console/main.ts"] });
}

export function bundleEmbedScript(version) {
  const define = { VERSION: JSON.stringify(version), VIEWS: JSON.stringify(Object.keys(VIEWS)) };
  return bundle({ entryPoints: ["page/embed.ts"], format: "iife", define });
}

export function bundlePlainScript(path) {
  return bundle({ entryPoints: [path] });
}
