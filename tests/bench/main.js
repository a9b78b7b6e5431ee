// The benchmark's command line. Start it with tests/bench/run, which builds and installs first.

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, release, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { RELEASE } from "../support/release.js";
import { figure } from "./figures.js";
import { toMarkdown, writeToManual } from "./report.js";
import { Rig } from "./rig.js";
import { SECTIONS } from "./sections/index.js";
import { versionOf } from "./servers.js";

const DEFAULTS = { rounds: 3, seconds: 3, viewers: 4000, crowd: 16_000 };
const LEAST = { rounds: 1, seconds: 0.5, viewers: 2, crowd: 16 };

const USAGE = `usage: tests/bench/run [SECTION...] [FLAGS]

Measures Meadow beside its peers, on two cores that should have nothing else to do.
Sections: ${Object.keys(SECTIONS).join(", ")}. The default is all of them.

  --rounds N    trials of each server, for the medians (${DEFAULTS.rounds})
  --seconds S   the shortest window; some sections take several (${DEFAULTS.seconds})
  --viewers N   for cpu, memory, latency and rooms; a quarter as many rooms for quiet and saving (${DEFAULTS.viewers})
  --crowd N     for crowd, and the most for peers (${DEFAULTS.crowd})
  --release F   the last release's meadowd, for quiet; without it, ${RELEASE} is built from git
  --write       put the figures and the chart into docs/performance.md`;

function readCommandLine() {
  const options = { help: { type: "boolean", short: "h" }, write: { type: "boolean" } };
  for (const name of [...Object.keys(DEFAULTS), "release"]) options[name] = { type: "string" };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) throw new Error(`there is no section '${unknown}'`);

  const settings = { release: values.release };
  for (const name in DEFAULTS) {
    const value = Number(values[name] ?? DEFAULTS[name]);
    const fits = name === "seconds" ? Number.isFinite(value) : Number.isInteger(value);
    if (!fits || value < LEAST[name]) throw new Error(`--${name} must be ${LEAST[name]} or more`);
    settings[name] = value;
  }
  const chosen = (name) => positionals.length === 0 || positionals.includes(name);
  return { ...values, settings, names: Object.keys(SECTIONS).filter(chosen) };
}

function describeConditions({ rounds, seconds }) {
  const linux = release().match(/^\d+\.\d+/);
  const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, Linux ${linux}`;
  const peers = { Bun: "bun", ws: "ws", Colyseus: "@colyseus/core" };
  const versions = Object.entries(peers).map(([name, id]) => `${name} ${versionOf(id)}`);
  return (
    `Measured with \`--rounds ${rounds} --seconds ${seconds}\` on ${machine}; ` +
    `Node.js ${process.versions.node}, ${versions.join(", ")}.`
  );
}

/** A section that fails is reported, and does not cost the others their figures. */
async function measure(rig, names) {
  const results = {};
  for (const name of names) {
    console.error(`${name} (at ${figure(process.uptime())} s)`);
    try {
      results[name] = { ...(await SECTIONS[name](rig)), conditions: describeConditions(rig) };
    } catch (error) {
      console.error(`${name} failed: ${error.stack}`);
      process.exitCode = 1;
    }
  }
  return results;
}

let command;
try {
  command = readCommandLine();
} catch (error) {
  console.error(`tests/bench/run: ${error.message}\n\n${USAGE}`);
  process.exit(2);
}
if (command.help) {
  console.log(USAGE);
  process.exit(0);
}

const folder = mkdtempSync(join(tmpdir(), "meadow-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const rig = new Rig(command.settings, folder);
process.on("exit", () => rig.stopAll());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const results = await measure(rig, command.names);
console.log(toMarkdown(results));
if (command.write) writeToManual(results, Object.keys(SECTIONS));
