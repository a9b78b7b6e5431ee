// An estimate of what a million viewers would need, from the cluster section's measurements.
// docs/performance.md states the assumptions.

import { figure, percent } from "./figures.js";

const VIEWERS = 1_000_000;
const ROOMS = 100;
const ACTIVE_SHARE = 0.01;
const CORES_TO_A_NODE = 4;
const HEADROOM = 2;
const RATE = 20;
const LEAST_RATE = 19; // at which a crowd counts as held
const HEADER_BYTES = 2 + 22 + 66; // WebSocket, TLS, and TCP over IP over Ethernet

export function planForAMillion(idle, pointers, rooms) {
  const held = Math.max(...idle.filter((it) => it.rate >= LEAST_RATE).map((it) => it.size), 1);
  const cores = Math.ceil((VIEWERS / held) * HEADROOM);
  const nodes = Math.ceil(cores / CORES_TO_A_NODE);
  const active = VIEWERS * ACTIVE_SHARE;
  const eachPointer = (key) => (pointers[key] - idle[0][key]) / pointers.size;

  // For each room and frame: the frame in, and out to each node; each node's batch in, and out.
  const messages = ROOMS * RATE * (1 + 3 * nodes);
  const natsBytes = active * eachPointer("bytes") + ROOMS * RATE * nodes * pointers.frameBytes;
  const natsCores = (messages * rooms.natsShare) / rooms.messages;
  const roomShare = rooms.ownerShare / rooms.size + (active / ROOMS) * eachPointer("ownerShare");
  const egress = VIEWERS * RATE * (pointers.frameBytes + HEADER_BYTES);
  const micros = (share) => `${figure(share * 1e6, 1)} µs`;
  return [
    ["**Estimate** for a million viewers", "Needs", "Worked out from"],
    ["Cores for viewers", figure(cores), `${figure(held)} held on one core, at half that load`],
    [`Nodes of ${CORES_TO_A_NODE} cores`, figure(nodes), `${figure(VIEWERS / nodes)} viewers each`],
    [
      `Stepping one room of ${figure(VIEWERS / ROOMS)}`,
      `${percent(roomShare, 1)} of a core`,
      `${micros(rooms.ownerShare / rooms.size)} a second for a room, ${micros(eachPointer("ownerShare"))} for a pointer`,
    ],
    ["NATS messages a second", figure(messages), `${ROOMS} rooms, each on every node`],
    [
      "NATS payload",
      `${figure(natsBytes / 1e6, 1)} MB/s`,
      `${figure(eachPointer("bytes"))} bytes a second for a pointer, and the frames`,
    ],
    ["NATS cores", figure(natsCores, 1), `${micros(rooms.natsShare / rooms.messages)} a message`],
    [
      "To viewers, at most",
      `${figure((egress * 8) / 1e9, 1)} Gbit/s`,
      `frames of ${figure(pointers.frameBytes)} bytes, and ${HEADER_BYTES} of headers on each`,
    ],
  ];
}
