// The files of the admin listener. They share no table with those that visitors can download.

import { readFileSync } from "node:fs";
import { bundleConsoleScript, minifyStyle } from "./scripts.js";

const readText = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** Each file's text by its path on the listener. */
export async function bundleConsole() {
  const icon = `data:image/svg+xml,${encodeURIComponent(readText("../page/icon.svg").trim())}`;
  return new Map([
    ["index.html", readText("../console/index.html").replaceAll("[[icon]]", icon)],
    ["console.css", await minifyStyle(readText("../console/console.css"))],
    ["console.js", await bundleConsoleScript()],
    ["api/openapi.json", readText("../../../protocol/openapi.json")],
  ]);
}
