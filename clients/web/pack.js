// Makes the npm package, FOLDER/meadow-scene-VERSION.tgz, and prints its path: node pack.js FOLDER

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { manifestOf, withoutLinks } from "./bundler/manifest.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const readText = (path) => readFileSync(resolve(here, path), "utf8");

/** It is left readable: the application's own bundler will minify it. */
async function writeScripts(folder) {
  const options = { absWorkingDir: here, outdir: folder, bundle: true, format: "esm" };
  await build({ ...options, entryPoints: ["package/element.ts"] });
  await build({
    ...options,
    entryPoints: ["package/client.ts"],
    inject: ["package/node_socket.js"],
    external: ["ws"],
  });
}

/** tsc writes declarations for all that is imported. Only those that the entries name are kept. */
function writeTypes(folder) {
  const types = join(folder, "types");
  const tsc = join(here, "node_modules/.bin/tsc");
  execFileSync(tsc, ["-p", join(here, "package"), "--outDir", types], { stdio: "inherit" });
  const wanted = new Set(
    readdirSync(join(types, "package")).map((name) => join(types, "package", name)),
  );
  for (const file of wanted) {
    // Node's rules of resolution ask for an extension.
    const text = readText(file).replace(/(?<=(?:from|import) ")\.[^"]+/g, (path) => {
      wanted.add(join(file, "..", `${path}.d.ts`));
      return `${path}.js`;
    });
    writeFileSync(file, text);
  }
  return [...wanted].map((file) => file.slice(folder.length + 1));
}

function description(typeFiles) {
  const entry = (name, script = name) => ({
    types: `./types/package/${name}.d.ts`,
    default: `./${script}.js`,
  });
  return {
    name: "meadow-scene",
    version: readText("../../CMakeLists.txt").match(/project\(meadow VERSION (\S+)/)[1],
    description: "A living scene that everyone on a web page shares",
    type: "module",
    engines: { node: ">=18" },
    types: entry("element").types,
    exports: {
      ".": entry("element"),
      "./react": entry("react", "element"),
      "./client": entry("client"),
      "./custom-elements.json": "./custom-elements.json",
      "./package.json": "./package.json",
    },
    customElements: "custom-elements.json",
    files: ["*.js", "custom-elements.json", ...typeFiles],
    dependencies: { ws: "^8.18.0" },
  };
}

if (process.argv.length !== 3) {
  console.error("usage: node pack.js FOLDER");
  process.exit(2);
}
const destination = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "meadow-scene-"));
try {
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const writeJson = (name, value) => write(name, `${JSON.stringify(value, null, 2)}\n`);
  await writeScripts(folder);
  writeJson("package.json", description(writeTypes(folder)));
  writeJson("custom-elements.json", manifestOf(readText("../../docs/reference/element.md")));
  write("README.md", withoutLinks(readText("../../docs/reference/npm.md")));
  const words = ["pack", "--silent", "--pack-destination", destination];
  console.log(join(destination, String(execFileSync("npm", words, { cwd: folder })).trim()));
} finally {
  rmSync(folder, { recursive: true });
}
