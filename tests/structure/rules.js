// The rules of the source tree's structure. A fault is `{message, paths}`.

import { dirname } from "node:path";

export const MAX_MODULES = 18;

/** X.c and X.h are one module. It is written X.*, so that it is never taken for a folder X. */
const moduleOf = (file) => file.replace(/\.(c|h|d\.ts|ts)$/, ".*");

const describe = ({ from, line, to }) => `${from}:${line}: uses ${to}`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function crowdedFolders({ files }) {
  const folders = groupBy(new Set(files.map(moduleOf)), dirname);
  return [...folders]
    .filter(([, modules]) => modules.length > MAX_MODULES)
    .map(([folder, { length }]) => ({
      message: `${folder}: has ${length} modules, and the most is ${MAX_MODULES}`,
      paths: [folder],
    }));
}

/** The library or folder of the client that a file is in, if any. */
function homeOf(file, { libraries, clientFolders }) {
  return (file.endsWith(".ts") ? clientFolders : libraries)
    .filter(({ folder }) => file.startsWith(`${folder}/`))
    .sort((a, b) => b.folder.length - a.folder.length)[0];
}

function wrongWayUses(source) {
  return source.uses.flatMap((use) => {
    const [from, to] = [use.from, use.to].map((file) => homeOf(file, source));
    if (!from || !to || from.mayUse.includes(to.folder)) return [];
    const why = `${from.statedIn} does not let ${from.folder} use ${to.folder}`;
    return [{ message: `${describe(use)}, but ${why}`, paths: [use.from] }];
  });
}

/**
 * A use, as an arrow between two libraries, or else between two entries of the nearest folder that
 * holds both ends. An entry is a module or a whole sub-folder. Any circle of modules is also a circle
 * of such arrows.
 */
function arrowOf(use, source) {
  const [tail, head] = [use.from, use.to].map((file) => homeOf(file, source)?.folder);
  if (tail && head && tail !== head) return { tail, head, use };
  const [from, to] = [use.from, use.to].map((file) => moduleOf(file).split("/"));
  const depth = from.findIndex((step, i) => step !== to[i]) + 1;
  return { tail: from.slice(0, depth).join("/"), head: to.slice(0, depth).join("/"), use };
}

/** The arrows of the shortest way from `start` back to itself, by a breadth-first search. */
function shortestCircle(start, arrowsFrom) {
  const ways = new Map([[start, []]]);
  for (const [entry, way] of ways) {
    for (const arrow of arrowsFrom.get(entry) ?? []) {
      if (arrow.head === start) return [...way, arrow];
      if (!ways.has(arrow.head)) ways.set(arrow.head, [...way, arrow]);
    }
  }
  return null;
}

function circles(source) {
  const arrows = source.uses
    .filter(({ from, to }) => moduleOf(from) !== moduleOf(to))
    .map((use) => arrowOf(use, source));
  const arrowsFrom = groupBy(arrows, ({ tail }) => tail);
  const found = [...arrowsFrom.keys()].map((start) => shortestCircle(start, arrowsFrom));
  const entriesOf = (circle) => circle.map(({ tail }) => tail);
  const distinct = groupBy(found.filter(Boolean), (circle) => entriesOf(circle).sort().join());
  return [...distinct.values()].map(([circle]) => ({
    message: [
      `a circle: ${[...entriesOf(circle), circle[0].tail].join(" -> ")}`,
      ...circle.map(({ use }) => `  ${describe(use)}`),
    ].join("\n"),
    paths: circle.map(({ use }) => use.from),
  }));
}

/** `source` is from readSource(). */
export function findFaults(source) {
  return [wrongWayUses, circles, crowdedFolders].flatMap((rule) => rule(source));
}
