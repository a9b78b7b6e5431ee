// Imports the browser client's TypeScript into Node, by bundling it in memory.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const sources = fileURLToPath(new URL("../../clients/web/src", import.meta.url));

/** The exports of one or more modules, each absolute or relative to clients/web/src. */
export async function importTypeScript(...paths) {
  const contents = paths
    .map((path) => `export * from ${JSON.stringify(resolve(sources, path))};`)
    .join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: sources },
    bundle: true,
    format: "esm",
    target: "node18",
    write: false,
  });
  const code = `${outputFiles[0].text}\n//# sourceURL=${paths[0]}`; // keeps stack traces short
  return import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
}
