// Writes a program's manual page from NAME.1.in and the program's own --help, so that the two
// cannot disagree: node build.mjs PROGRAM OUTPUT.1.gz

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";

if (process.argv.length !== 4) {
  console.error("usage: node build.mjs PROGRAM OUTPUT.1.gz");
  process.exit(2);
}
const [program, output] = process.argv.slice(2);
const name = basename(program);

const ask = (...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

/** As roff, with placeholders such as FILE in italics if it is a `term`. */
function roff(text, { term = false } = {}) {
  const safe = text
    .replaceAll("\\", "\\e")
    .replaceAll("-", "\\-")
    .replace(/`([^`]+)`/g, "\\fB$1\\fR")
    .replace(/^[.']/, "\\&$&");
  return term ? `\\fB${safe.replace(/\b[A-Z]+\b/g, "\\fI$&\\fB")}\\fR` : safe;
}

/** An indented line of a list: a flag or a command, and then what it does. */
function item(line) {
  const [term, ...meaning] = line.trim().split(/ {2,}|(?<=[A-Z.]) (?=[a-z])/);
  return [".TP", roff(term, { term: true }), ...(meaning.length ? [roff(meaning.join(" "))] : [])];
}

/** A line that stands alone before a list is its heading. */
function paragraph(text) {
  const lines = text.split("\n");
  const isItem = (line) => line?.startsWith("  ");
  const prose = isItem(lines[1]) ? (line) => `\\fI${roff(line)}\\fR` : roff;
  const body = lines.flatMap((line) => (isItem(line) ? item(line) : prose(line)));
  return isItem(lines[0]) ? body : [".PP", ...body];
}

function readHelp(...command) {
  const unwrapped = ask(...command, "--help").replace(/\n {8,}/g, "  ");
  const [usage, ...paragraphs] = unwrapped.split("\n\n");
  return {
    text: unwrapped,
    usage: roff(usage.replace("usage: ", ""), { term: true }),
    body: paragraphs
      .flatMap(paragraph)
      .join("\n")
      .replace(/^\.PP\n/, ""),
  };
}

const main = readHelp();
const commandLines = main.text.matchAll(new RegExp(`^  (?:${name} )?([a-z]+) [A-Z]`, "gm"));
const commands = [...commandLines].map(([, command]) => ({ command, ...readHelp(command) }));

const parts = {
  VERSION: ask("--version").split(" ")[1],
  SYNOPSIS: [main, ...commands].map(({ usage }) => usage).join("\n.br\n"),
  DESCRIPTION: main.body,
  COMMANDS: commands.map((each) => `.SS ${each.command}\n${each.body}`).join("\n"),
};
const template = readFileSync(new URL(`${name}.1.in`, import.meta.url), "utf8");
const page = template.replace(/@([A-Z]+)@/g, (_, part) => parts[part]);
writeFileSync(output, gzipSync(page, { level: 9 }));
