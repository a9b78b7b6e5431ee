// Makes the gallery's files. Each snippet is copied from the demonstration beside it, so none can lie.

import { readFileSync } from "node:fs";
import { bundlePlainScript, minifyStyle } from "./scripts.js";
import { hashOf } from "./table.js";

const DEMONSTRATION = /(<meadow-scene.*?<\/meadow-scene>)\s*<\/div>/gs;

const read = (name) => readFileSync(new URL(`../gallery/${name}`, import.meta.url), "utf8");

function asSnippet(source) {
  const html = source
    .replace(/[&<]/g, (character) => (character === "&" ? "&amp;" : "&lt;"))
    .replace(/"[^"]*"/g, "<i>$&</i>")
    .replace(/(?<=&lt;\/?)[\w-]+|\bconst\b/g, "<b>$&</b>");
  return `<pre><code>${html}</code></pre>`;
}

/** Each file's text by its path on the server. */
export async function bundleGallery(icon) {
  const script = await bundlePlainScript("gallery/gallery.js");
  const path = `assets/gallery-${hashOf(script)}.js`;
  const style = await minifyStyle(read("gallery.css"));
  const page = read("gallery.html")
    .replace(DEMONSTRATION, (whole, source) => whole + asSnippet(source))
    .replace("[[example]]", () =>
      asSnippet(
        read("example.js")
          .replace(/^\/\/.*\n/, "")
          .trim(),
      ),
    )
    .replace("[[style]]", () => `<style>${style}</style>`)
    .replace("[[script]]", path)
    .replace("[[icon]]", icon);
  return [
    [path, script],
    ["gallery.html", page],
  ];
}
