// A bad network on loopback: a TCP proxy that delays bytes, and can be stalled or cut.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { seededRandom } from "./chance.js";

/** One direction of one connection. A chunk never overtakes an earlier one, as in TCP. */
class Lane {
  #queue = [];
  #timer = null;
  #stalled = false;

  constructor(from, to, nextDelayMs) {
    this.from = from;
    this.to = to;
    const hold = (deliver) => {
      this.#queue.push({ deliver, dueMs: performance.now() + nextDelayMs() });
      this.#flush();
    };
    from.on("data", (chunk) => hold(() => to.write(chunk)));
    from.on("end", () => hold(() => to.end()));
    from.on("error", () => hold(() => to.destroy()));
  }

  /** A stalled lane stops reading too, so the sender's buffers fill as they would for real. */
  set stalled(stalled) {
    this.#stalled = stalled;
    if (stalled) this.from.pause();
    else this.from.resume();
    this.#flush();
  }

  cut() {
    clearTimeout(this.#timer);
    this.#queue = [];
    this.from.destroy();
  }

  #flush() {
    clearTimeout(this.#timer);
    while (!this.#stalled && this.#queue.length > 0) {
      const waitMs = this.#queue[0].dueMs - performance.now();
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#flush(), Math.ceil(waitMs));
        return;
      }
      this.#queue.shift().deliver();
    }
  }
}

/**
 * Listens on a free port and forwards to `port` on 127.0.0.1, until the test ends. In each
 * direction a chunk takes `delayMs`, give or take up to `jitterMs`; both may be changed later.
 *
 * Like a daemon, the result has `url`, `port` and `socketUrl(query)`. It also has:
 * - `stall()` and `resume()`: nothing passes either way, on new connections too; nothing is lost.
 * - `cut()`: drops the open connections, with what was on its way.
 * - `connections`, how many are open, and `accepted`, how many there have been.
 */
export async function startProxy(t, port, { delayMs = 0, jitterMs = 0, seed = 1 } = {}) {
  const links = new Set();
  let stalled = false;
  const lanes = () => [...links].flat();
  const setStalled = (value) => {
    stalled = value;
    for (const lane of lanes()) lane.stalled = value;
  };
  const proxy = {
    delayMs,
    jitterMs,
    accepted: 0,
    get connections() {
      return links.size;
    },
    stall: () => setStalled(true),
    resume: () => setStalled(false),
    cut() {
      for (const lane of lanes()) lane.cut();
      links.clear();
    },
  };

  const delays = (stream) => {
    const random = seededRandom(seed * 7919 + stream * 104_729);
    return () => proxy.delayMs + proxy.jitterMs * (2 * random() - 1);
  };
  const socketOptions = { allowHalfOpen: true, noDelay: true };
  const server = createServer(socketOptions, (near) => {
    const far = connect({ host: "127.0.0.1", port, ...socketOptions });
    const stream = 2 * proxy.accepted++;
    const link = [new Lane(near, far, delays(stream)), new Lane(far, near, delays(stream + 1))];
    links.add(link);
    for (const lane of link) {
      lane.stalled = stalled;
      lane.from.on("close", () => near.destroyed && far.destroyed && links.delete(link));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    proxy.cut();
  });

  proxy.port = server.address().port;
  proxy.url = `http://127.0.0.1:${proxy.port}/`;
  proxy.socketUrl = (query = "") => `ws://127.0.0.1:${proxy.port}/ws${query && `?${query}`}`;
  return proxy;
}
