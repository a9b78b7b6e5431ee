// The sections, in the order in which they run and are shown. To add one, write
// `async (rig) => finding` and list it here. Every part of a finding is optional:
//
//   targets  [{what, target, measured, met}]: rows of the first table; no `met`, no verdict
//   table    rows of strings, the first of them the head
//   tables   several such
//   block    the marked block of docs/performance.md that --write puts it in, if not "machine"
//   chart    {title, bars: [[name, value, label], ...]}

import { arrivals } from "./arrivals.js";
import { bytes } from "./bytes.js";
import { batching, crowd, peers } from "./capacity.js";
import { cluster } from "./cluster.js";
import { commands } from "./commands.js";
import { cpu, memory } from "./fan_out.js";
import { idle } from "./idle.js";
import { latency } from "./latency.js";
import { cores, quiet, saving } from "./many_rooms.js";
import { objects } from "./objects.js";
import { rooms } from "./rooms.js";
import { leaving, tls, visits } from "./traffic.js";
import { visitors } from "./visitors.js";

export const SECTIONS = {
  cpu,
  memory,
  crowd,
  peers,
  batching,
  bytes,
  latency,
  rooms,
  objects,
  idle,
  visits,
  arrivals,
  tls,
  leaving,
  quiet,
  cores,
  saving,
  visitors,
  commands,
  cluster,
};
