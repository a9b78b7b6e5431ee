// Reads what the source tree says of itself: its files, what each includes or imports, and which
// folders may use which. Every path is relative to the tree's root.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const SOURCE_FOLDERS = ["protocol", "server", "clients"];
const INCLUDE_PATH = [".", "server"];
const CLIENT_SOURCE = "clients/web/src";
const CLIENT_TABLE = "clients/web/imports.json";

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]/gm;
const IMPORT = /\b(?:from|import)\s*\(?\s*["'`](\.[^"'`]*)["'`]/g;
const STRING_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\/\/.*|\/\*[\s\S]*?\*\//g;
const CMAKE_CALL = /^\s*(meadow_library|add_library|target_link_libraries)\(([^)]*)\)/gm;

function listFiles(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules")
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? listFiles(root, path) : [path];
    });
}

/** The text with its comments blanked, and its lines where they were. */
function withoutComments(text) {
  return text.replace(STRING_OR_COMMENT, (match, quote) =>
    quote ? match : match.replace(/[^\n]/g, " "),
  );
}

function includeCandidates(file, name) {
  return [dirname(file), ...INCLUDE_PATH].map((folder) => join(folder, name));
}

function importCandidates(file, name) {
  const stem = join(dirname(file), name).replace(/\.[jt]s$/, "");
  return [`${stem}.ts`, `${stem}.d.ts`, join(stem, "index.ts")];
}

/** Names that lead to none of `files` are of libraries or generated files, and are left out. */
function readUses(file, text, files) {
  const [pattern, candidates] = file.endsWith(".ts")
    ? [IMPORT, importCandidates]
    : [INCLUDE, includeCandidates];
  return [...withoutComments(text).matchAll(pattern)].flatMap((match) => {
    const to = candidates(file, match[1]).find((path) => files.has(path));
    return to ? [{ from: file, to, line: text.slice(0, match.index).split("\n").length }] : [];
  });
}

/** A C library may use those that it links, and those that they link. */
function readLibraries(lists, read) {
  const homes = new Map();
  const links = new Map();
  for (const list of lists) {
    for (const [, command, words] of read(list).replace(/#.*/g, "").matchAll(CMAKE_CALL)) {
      const [name, ...linked] = words.trim().split(/\s+/);
      if (command !== "target_link_libraries") homes.set(name, list);
      if (command !== "add_library") links.set(name, [...(links.get(name) ?? []), ...linked]);
    }
  }
  return [...homes].map(([name, list]) => {
    const reached = new Set([name]);
    for (const each of reached) for (const linked of links.get(each) ?? []) reached.add(linked);
    const mayUse = [...reached].filter((each) => homes.has(each));
    return {
      folder: dirname(list),
      mayUse: mayUse.map((each) => dirname(homes.get(each))),
      statedIn: list,
    };
  });
}

/** A folder of the client may use those that its row lists. One with no row may use none. */
function readClientFolders(files, table) {
  const names = files
    .filter((file) => file.startsWith(`${CLIENT_SOURCE}/`))
    .map((file) => file.slice(CLIENT_SOURCE.length + 1).split("/"))
    .filter((steps) => steps.length > 1)
    .map(([name]) => name);
  return [...new Set(names)].map((name) => ({
    folder: join(CLIENT_SOURCE, name),
    mayUse: [name, ...(table[name] ?? [])].map((each) => join(CLIENT_SOURCE, each)),
    statedIn: CLIENT_TABLE,
  }));
}

/**
 * `uses` are `{from, to, line}`. `libraries` (C) and `clientFolders` (TypeScript) are
 * `{folder, mayUse, statedIn}`.
 */
export function readSource(root) {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const everything = SOURCE_FOLDERS.flatMap((folder) => listFiles(root, folder)).sort();
  const files = everything.filter((path) => /\.(c|h|ts)$/.test(path));
  const known = new Set(files);
  const lists = everything.filter((path) => basename(path) === "CMakeLists.txt");
  return {
    files,
    uses: files.flatMap((file) => readUses(file, read(file), known)),
    libraries: readLibraries(lists, read),
    clientFolders: readClientFolders(files, JSON.parse(read(CLIENT_TABLE))),
  };
}
