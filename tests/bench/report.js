// Findings as Markdown, which also reads well in a terminal, and their place in the manual.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/daemon.js";
import { drawCharts } from "./chart.js";

const PAGE = "performance.md";
const CHART = "performance.svg";
const RESULTS = join(root, "tests/bench/results.json");
const FIRST_BLOCK = "machine";

function table([head, ...rows]) {
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  const line = (row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function targetsTable(findings) {
  const verdict = (met) => (met === undefined ? "" : met ? "met" : "**missed**");
  const rows = findings
    .flatMap((finding) => finding.targets ?? [])
    .map(({ what, target, measured, met }) => [what, target, measured, verdict(met)]);
  return rows.length > 0 && table([["What", "Target", "Measured", ""], ...rows]);
}

/** One line, or one for each group of sections where they were not all measured together. */
function conditions(results) {
  const all = [...new Set(Object.values(results).map((finding) => finding.conditions))];
  const names = (text) => Object.keys(results).filter((name) => results[name].conditions === text);
  return all.map((text) => (all.length > 1 ? `Sections ${names(text).join(", ")}: ${text}` : text));
}

/** `results` is `{section: finding}`. */
export function toMarkdown(results, picture = null) {
  const findings = Object.values(results);
  const tables = findings.flatMap((it) => it.tables ?? (it.table ? [it.table] : [])).map(table);
  const parts = [targetsTable(findings), picture, ...tables, ...conditions(results)];
  return parts.filter(Boolean).join("\n\n");
}

/** Replaces what lies between the marks of that name in the manual. */
export function writeBlock(name, results) {
  const path = join(root, "docs", PAGE);
  const marks = new RegExp(`(<!-- tests/bench/\\S+ --write: ${name} -->\\n).*?(<!-- end -->)`, "s");
  const page = readFileSync(path, "utf8");
  if (!marks.test(page)) throw new Error(`${path} has lost the marks around its "${name}" figures`);
  const charts = Object.values(results).flatMap((finding) => finding.chart ?? []);
  const picture = charts.length > 0 && `![Bar charts of the tables below](${CHART})`;
  const block = toMarkdown(results, picture);
  writeFileSync(
    path,
    page.replace(marks, (_, begin, end) => `${begin}\n${block}\n\n${end}`),
  );
  if (picture) writeFileSync(join(root, "docs", CHART), drawCharts(charts));
}

/** Sections that were not run this time keep the figures that they had. */
export function writeToManual(fresh, sectionNames) {
  const known = { ...(existsSync(RESULTS) && JSON.parse(readFileSync(RESULTS))), ...fresh };
  const results = sectionNames.filter((name) => known[name]).map((name) => [name, known[name]]);
  const blockOf = ([, finding]) => finding.block ?? FIRST_BLOCK;
  for (const block of new Set(results.map(blockOf))) {
    writeBlock(block, Object.fromEntries(results.filter((result) => blockOf(result) === block)));
  }
  writeFileSync(RESULTS, `${JSON.stringify(Object.fromEntries(results), null, 2)}\n`);
}
