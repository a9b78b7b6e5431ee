// Makes the npm package's custom-elements manifest from the tables of the element's manual page.

/** Markdown's links lead nowhere in an editor's tooltip. */
export const withoutLinks = (text) => text.replace(/\[([^\]]+)\]\((?!https?:)[^)]+\)/g, "$1");

/** The rows of the first table under `heading`. The first cell is a name in backquotes. */
function rowsUnder(manual, heading) {
  const [table] = manual.split(`\n## ${heading}\n`)[1].match(/(^\|.*\n)+/m);
  return table
    .trim()
    .split("\n")
    .slice(2)
    .map((row) => withoutLinks(row).split("|").slice(1, -1))
    .map(([name, ...cells]) => [name.match(/`([\w-]+)/)[1], ...cells.map((it) => it.trim())]);
}

export function manifestOf(manual) {
  const described = ([name, description]) => ({ name, description });
  const element = {
    kind: "class",
    name: "MeadowSceneElement",
    customElement: true,
    tagName: "meadow-scene",
    description: "A living scene that everyone on the page shares.",
    attributes: rowsUnder(manual, "Attributes").map(([name, meaning, byDefault]) =>
      described([name, `${meaning}. Default: ${byDefault}.`]),
    ),
    members: rowsUnder(manual, "Properties and methods").map((row) => ({
      kind: manual.includes(`| \`${row[0]}(`) ? "method" : "field",
      ...described(row),
    })),
    events: rowsUnder(manual, "Events").map(([name, when]) => ({
      ...described([name, when]),
      type: { text: `MeadowSceneEventMap["${name}"]` },
    })),
    cssParts: rowsUnder(manual, "Styling").map(described),
    slots: [
      ["", "the fallback, which shows until the scene arrives"],
      ["above", "stays visible over the scene"],
    ].map(described),
  };
  const declaration = { name: element.name };
  const exports = [{ kind: "custom-element-definition", name: element.tagName, declaration }];
  const module = {
    kind: "javascript-module",
    path: "element.js",
    declarations: [element],
    exports,
  };
  return { schemaVersion: "1.0.0", modules: [module] };
}
