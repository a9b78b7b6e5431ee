// The manual, against the source tree that it describes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../support/daemon.js";

const LINK = /\]\(([^)\s]+)\)|<img src="([^"]+)"/g;
const CODE_BLOCK = /^ *```.*?^ *```/gms;
const PATH_FROM_ROOT = /(?<![\w/.-])(?:server|clients|protocol|tests|deploy|docs)\/[\w./-]*[\w/]/g;
const PARTIAL_PATH = /`([\w./-]+\.(?:c|h|ts|js|mjs)|[a-z][\w/]*\/)`/g;
const PAGE_NAME = /\bdocs\/[\w/-]+\.md/g;
/** Files that the manual names but that are not in the tree: served, built or its reader's own. */
const NOT_IN_TREE = /node_modules|^build|^\/|^embed\.js$|buoy|LIBRARY|NAME/;

const read = (path) => readFileSync(join(root, path), "utf8");
const exists = (path) => existsSync(join(root, path));
const files = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard"], {
  cwd: root,
  encoding: "utf8",
})
  .split("\n")
  .filter((path) => path && exists(path));
const pages = files.filter((path) => path.endsWith(".md"));
const proseOf = (page) => read(page).replace(CODE_BLOCK, "");

function anchorsOf(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, text]) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function relativeLinksOf(page) {
  const addresses = [...proseOf(page).matchAll(LINK)].map((match) => match[1] ?? match[2]);
  return addresses
    .filter((address) => !/^[a-z]+:/.test(address))
    .map((address) => {
      const [path, anchor] = address.split("#");
      return { address, anchor, target: path ? join(dirname(page), path) : page };
    });
}

/** "FILE: FAULT" for each fault that `faultsOf` finds in each of `paths`. */
const gather = (paths, faultsOf) =>
  paths.flatMap((path) => faultsOf(path).map((fault) => `${path}: ${fault}`));

test("every relative link leads to a file, and to a heading if it names one", () => {
  const isBroken = ({ target, anchor }) =>
    !exists(target) || (anchor && !anchorsOf(target).includes(anchor));
  const brokenIn = (page) =>
    relativeLinksOf(page)
      .filter(isBroken)
      .map(({ address }) => address);
  assert.deepEqual(gather(pages, brokenIn), []);
});

test("every source file and folder that the manual names exists", () => {
  const isInTree = (part) => files.some((path) => `/${path}`.includes(`/${part}`));
  const missingIn = (page) => {
    const whole = (read(page).match(PATH_FROM_ROOT) ?? []).filter((path) => !exists(path));
    const parts = [...proseOf(page).matchAll(PARTIAL_PATH)].map(([, part]) => part);
    return [...whole, ...parts.filter((part) => !isInTree(part))].filter(
      (path) => !NOT_IN_TREE.test(path) && !/^[A-Z]/.test(path),
    );
  };
  assert.deepEqual(gather(pages, missingIn), []);
});

test("every page that a comment, a script or a man page names exists", () => {
  const sources = files.filter((path) => !/\.(md|jpg)$|^tests\/formats\//.test(path));
  const missingIn = (path) =>
    (read(path).replaceAll("\\-", "-").match(PAGE_NAME) ?? []).filter((page) => !exists(page));
  assert.deepEqual(gather(sources, missingIn), []);
});

test("the README links to every page", () => {
  const linked = ["README.md", ...relativeLinksOf("README.md").map(({ target }) => target)];
  assert.deepEqual(
    pages.filter((page) => !linked.includes(page)),
    [],
  );
});
