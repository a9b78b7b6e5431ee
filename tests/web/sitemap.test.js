// Reading sitemaps, and choosing the pages near a missing one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { importTypeScript } from "../support/typescript.js";

const { SitemapReader, dice, findNearPages } = await importTypeScript(
  "sitemap/search.ts",
  "sitemap/reader.ts",
  "math/chance.ts",
);
const SITE = "https://site.example";

const listOf =
  (root, entry) =>
  (paths, host = SITE) =>
    `<?xml version="1.0"?>\n<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${paths
      .map((path) => `\n<${entry}><loc>${path[0] === "/" ? host : ""}${path}</loc></${entry}>`)
      .join("")}</${root}>\n`;
const urlset = listOf("urlset", "url");
const index = listOf("sitemapindex", "sitemap");

/** A search of a site that has `files`, or whatever `files(path)` gives. */
function siteOf(t, files) {
  const asked = [];
  t.mock.method(console, "warn", () => {});
  t.mock.method(globalThis, "fetch", async (address) => {
    asked.push(address);
    const path = address.slice(SITE.length);
    const body = typeof files === "function" ? files(path) : files[path];
    return new Response(body, { status: body === undefined ? 404 : 200 });
  });
  const near = async (path, signal = new AbortController().signal) => {
    const pages = await findNearPages(new URL(`${SITE}/sitemap.xml`), new URL(SITE + path), signal);
    for (const { origin } of pages) assert.equal(origin, SITE);
    return pages.map(({ pathname, search }) => decodeURI(pathname + search));
  };
  return { near, asked };
}

test("it offers what a person may have meant, and nothing when nothing is near", async (t) => {
  const pages =
    `/ /pricing /about/ /blog/ /blog/spring-sale/ /blog/2024/05/rhubarb /blog/page/2 /docs/
    /docs/installation /easy-tomato-soup /caf%C3%A9 /о-компании /会社概要 /%D9%85%D9%86-%D9%86%D8%AD%D9%86
    /hat-1 /hat-2 /hat-3 /hat-4`.split(/\s+/);
  const { near } = siteOf(t, { "/sitemap.xml": urlset(pages) });
  for (const [missing, ...expected] of [
    ["/pricnig", "/pricing"],
    ["/About/index.html", "/about/"],
    ["/about).", "/about/"],
    ["/news/2019/spring_sale", "/blog/spring-sale/"],
    ["/soup-tomato", "/easy-tomato-soup"],
    ["/docs/insta", "/docs/installation"],
    ["/docsinstallation", "/docs/installation"],
    ["/docs/zzz", "/docs/"],
    ["/cafe%cc%81", "/café"],
    ["/50%/CAF%C3%89", "/café"],
    ["/о-компани", "/о-компании"],
    ["/会社概用", "/会社概要"],
    ["/من_نحن", "/من-نحن"],
    ["/hat-9", "/hat-1", "/hat-2", "/hat-3"],
    ["/blog/2024/05/zucchini", "/blog/"],
    ["/shop/2"],
    ["/wp-admin"],
    ["/pricing"],
    ["/"],
  ]) {
    assert.deepEqual(await near(missing), expected, missing);
  }
});

const ODD_SITEMAP = `\ufeff<?xml-stylesheet href="a.xsl"?>\r\n<!-- <loc>${SITE}/teapot</loc> -->
  <s:urlset xmlns:s="a>b"><s:url><s:loc>\r\n <![CDATA[${SITE}/teapots?a&b]]> </s:loc><x:link href="/"/>
  <image:image><image:loc>${SITE}/teapot.html</image:loc></image:image></s:url><s:url><s:loc/></s:url>
  <s:url><s:loc>${SITE}/t&#xE9;apo&#116;z?a&amp;b&c</s:loc></s:url></s:urlset>`;

test("a sitemap may be written in any of the ways that sites write them", async (t) => {
  for (const file of [ODD_SITEMAP, `\ufeff${SITE}/teapots?a&b\r\n\r\n${SITE}/téapotz?a&b&c`]) {
    const { near } = siteOf(t, { "/sitemap.xml": file });
    assert.deepEqual(await near("/teapot"), ["/teapots?a&b", "/téapotz?a&b&c"]);
  }
});

test("a missing or broken sitemap offers nothing", async (t) => {
  const whole = urlset(["/pricing"]);
  const html = `<html><body><loc>${SITE}/pricing</loc></body></html>`;
  for (const file of [
    undefined,
    "",
    "pricing",
    html,
    whole.slice(0, -5),
    whole.replace("</url>", ""),
  ]) {
    assert.deepEqual(await siteOf(t, { "/sitemap.xml": file }).near("/pricin"), [], file);
  }
});

test("an index is followed once round, past broken files, and on its own origin", async (t) => {
  const { near, asked } = siteOf(t, {
    "/sitemap.xml": index(
      ["/gone.xml", "/cut.xml", "/sitemap.xml", "/a.xml.gz"],
      "http://old.example",
    ),
    "/cut.xml": urlset(["/prices"]).slice(0, -5),
    "/a.xml.gz": gzipSync(urlset(["/price-list"], "http://old.example")),
  });
  assert.deepEqual(await near("/price"), ["/price-list"]);
  assert.deepEqual(
    asked,
    ["sitemap.xml", "gone.xml", "cut.xml", "a.xml.gz"].map((name) => `${SITE}/${name}`),
  );
});

test("no link leaves the site, and another host's pages are not taken for ours", async (t) => {
  const pages = ["javascript:prices", "https://other.example/prices", "//other.example/prices"];
  const { near } = siteOf(t, { "/sitemap.xml": urlset(pages) });
  assert.deepEqual(await near("/price"), ["//other.example/prices"]);
});

test("a search ends at its limits, with what it has found", async (t) => {
  const endless = siteOf(t, (path) => index([`${path}a`, `${path}b`]));
  assert.deepEqual(await endless.near("/price"), []);
  assert.equal(endless.asked.length, 50);
  const crowd = `${SITE}/prices\n${`${SITE}/\n`.repeat(200_000)}${SITE}/price/\n`;
  assert.deepEqual(await siteOf(t, { "/sitemap.xml": crowd }).near("/price"), ["/prices"]);
});

test("a mutated sitemap reads the same whole as in pieces, or fails in both", () => {
  const outcome = (text, size) => {
    const reader = new SitemapReader();
    const found = [];
    try {
      for (let at = 0; at < text.length; at += size)
        found.push(...reader.add(text.slice(at, at + size)));
      return [...found, ...reader.end()];
    } catch (error) {
      assert.ok(!(error instanceof TypeError), error);
      return "broken";
    }
  };
  const seed = Number(process.env.MUTATION_SEED ?? 1);
  const roll = dice(seed);
  const below = (most) => Math.floor(roll(0, most));
  const kinds = new Set();
  for (let round = 0; round < Number(process.env.MUTATION_ROUNDS ?? 2000); round++) {
    let text = ODD_SITEMAP;
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const [at, from] = [below(text.length), below(text.length)];
      text = text.slice(0, at) + text.slice(from, from + below(12)) + text.slice(at + below(6));
    }
    const whole = outcome(text, text.length);
    kinds.add(typeof whole);
    assert.deepEqual(outcome(text, 1 + below(20)), whole, `seed ${seed}: ${text}`);
  }
  assert.equal(kinds.size, 2, "some are read, and some refused");
});
