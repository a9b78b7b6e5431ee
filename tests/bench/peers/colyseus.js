// A Colyseus room that plays a recorded motion round and round, as real schema patches.
// Usage: node colyseus.js MOTION_FILE

import { readFileSync } from "node:fs";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { startClock } from "./clock.js";
import { mirror } from "./colyseus_state.js";

const { layout, states } = JSON.parse(readFileSync(process.argv[2], "utf8"));

class Meadow extends Room {
  seatReservationTimeout = 120;
  #clock;
  #frame = 0;
  #mirror = mirror(layout);

  onCreate() {
    this.state = this.#mirror.state;
    this.patchRate = null;
    this.#clock = startClock(() => {
      this.#mirror.show(states[this.#frame++ % states.length]);
      this.broadcastPatch();
    });
  }

  onJoin() {
    this.#clock.pauseForJoin();
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("meadow", Meadow);
await server.listen(0, "127.0.0.1");
console.log(`listening on http://127.0.0.1:${transport.server.address().port}/`);
