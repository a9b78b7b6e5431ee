// Bundles the browser client and writes it as a C table for the daemon: node build.js OUTPUT.c

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { asTable, hashOf } from "./bundler/table.js";

const here = fileURLToPath(new URL(".", import.meta.url));

const readText = (path) => readFileSync(join(here, path), "utf8");

/** Installs only when needed, because `npm ci` would also remove a developer's type checker. */
function installDependencies() {
  const { packages } = JSON.parse(readText("package-lock.json"));
  const isCurrent = (name) => {
    const folder = `node_modules/${name}`;
    if (!existsSync(join(here, folder, "package.json"))) return false;
    return JSON.parse(readText(`${folder}/package.json`)).version === packages[folder].version;
  };
  if (Object.keys(packages[""].dependencies).every(isCurrent)) return;
  console.log("Installing the browser client's dependencies with npm");
  const args = ["ci", "--omit=dev", "--no-audit", "--no-fund"];
  execFileSync("npm", args, { cwd: here, stdio: "inherit" });
}

/**
 * Each file's text by its path on the server. One version is in all their names and in none of their
 * code, so a script finds the others from its own address, and an edit changes no other file's bytes.
 */
async function bundle() {
  const { bundleEmbedScript, bundleScripts, minifyStyle, VIEWS } = await import(
    "./bundler/scripts.js"
  );
  const { translatePage } = await import("./bundler/pages.js");
  const { bundleGallery } = await import("./bundler/gallery.js");
  const scripts = await bundleScripts();
  const style = await minifyStyle(readText("page/page.css"));
  const version = hashOf(JSON.stringify([...scripts, style]));
  const svg = readText("page/icon.svg").trim().replaceAll('"', "'");
  const icon = `data:image/svg+xml,${svg.replace(/[<>#]/g, encodeURIComponent)}`;
  const preload = (name) =>
    `<link rel="modulepreload" href="{{root}}assets/${name}-${version}.js">`;
  const preloadView = (view) => `{{#${view}}}${preload(`view-${view}`)}{{/}}`;
  const page = readText("page/page.html")
    .replace("[[views]]", Object.keys(VIEWS).map(preloadView).join(""))
    .replaceAll("[[version]]", version)
    .replace("[[icon]]", icon);
  return new Map([
    ...[...scripts].map(([name, code]) => [`assets/${name}-${version}.js`, code]),
    [`assets/page-${version}.css`, style],
    ...(await bundleGallery(icon)),
    ["embed.js", await bundleEmbedScript(version)],
    ["version.js", `export default "${version}";\n`],
    ...(await translatePage(page, preload)),
  ]);
}

if (process.argv.length !== 3) {
  console.error("usage: node build.js OUTPUT.c");
  process.exit(2);
}
installDependencies();
const output = process.argv[2];
const { bundleConsole } = await import("./bundler/console.js");
const tables = [
  await asTable(await bundle(), `${output}.brotli`),
  await asTable(await bundleConsole(), `${output}.console.brotli`, "console_assets"),
];
writeFileSync(output, tables.join("\n"));
