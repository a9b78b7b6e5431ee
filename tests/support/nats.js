// A real nats-server on loopback, a way to speak to it, and a way to make it lose messages.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { atEnd, scratch, start, until } from "./daemon.js";

/**
 * Starts a server on a free port. `stop(signal)` ends it, and `restart()` starts it again on the
 * same port, with the same `store` unless `losesStore`.
 */
export async function startNats(t, args = ["-js"]) {
  const nats = {
    port: -1,
    store: scratch(t),
    stop: (signal = "SIGKILL") => nats.running.stop(signal),
  };
  nats.restart = async ({ losesStore = false, newArgs = args } = {}) => {
    await nats.running?.stop("SIGKILL");
    if (losesStore) nats.store = scratch(t);
    const place = ["-a", "127.0.0.1", "-p", String(nats.port), "-sd", nats.store];
    const running = start("nats-server", [...newArgs, ...place]);
    nats.running = running;
    await until(() => {
      if (running.over) throw new Error(`nats-server did not start:\n${running.stderr}`);
      return running.stderr.includes("Server is ready");
    }, "nats-server to be ready");
    nats.port = Number(running.stderr.match(/client connections on \S+:(\d+)/)[1]);
    nats.url = `nats://127.0.0.1:${nats.port}`;
  };
  atEnd(t, () => nats.stop());
  await nats.restart();
  return nats;
}

/** Calls `hear(words, payload, bytes)` for each whole operation that arrives on `socket`. */
function readOperations(socket, hear) {
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let end = unread.indexOf("\r\n"); end >= 0; end = unread.indexOf("\r\n")) {
      const words = unread.toString("latin1", 0, end).split(" ");
      const size = /^H?(MSG|PUB)$/.test(words[0]) ? Number(words.at(-1)) + 2 : 0;
      if (unread.length < end + 2 + size) return;
      hear(words, unread.subarray(end + 2, end + size), unread.subarray(0, end + 2 + size));
      unread = unread.subarray(end + 2 + size);
    }
  });
}

/** A client of a server that needs no credentials. What it subscribes to gathers in `messages`. */
export async function natsClient(t, nats) {
  const socket = connect(nats.port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  const client = { messages: [] };
  let serial = 0;
  readOperations(socket, ([verb, subject], payload) => {
    if (verb === "PING") socket.write("PONG\r\n");
    if (verb === "MSG") client.messages.push({ subject, payload });
  });
  client.subscribe = (subject) => socket.write(`SUB ${subject} ${++serial}\r\n`);
  client.publish = (subject, content, reply = "") => {
    const head = `PUB ${subject} ${reply} ${Buffer.byteLength(content)}\r\n`;
    socket.write(Buffer.concat([head, content, "\r\n"].map((part) => Buffer.from(part))));
  };
  client.request = async (subject, content = "") => {
    const reply = `answer.${socket.localPort}.${++serial}`;
    client.subscribe(reply);
    client.publish(subject, content, reply);
    const isReply = (message) => message.subject === reply;
    return JSON.parse((await until(() => client.messages.find(isReply), subject)).payload);
  };

  /** The value of a key in the default bucket of checkpoints; null if there is none. */
  client.stored = async (key) => {
    const query = JSON.stringify({ last_by_subj: `$KV.meadow-checkpoints.${key}` });
    const { message } = await client.request("$JS.API.STREAM.MSG.GET.KV_meadow-checkpoints", query);
    return message ? Buffer.from(message.data, "base64") : null;
  };
  client.store = (key, value) => client.request(`$KV.meadow-checkpoints.${key}`, value);

  await once(socket, "connect");
  socket.write('CONNECT {"verbose":false}\r\n');
  return client;
}

/** Stands before `nats`. Its first client gets the server's greeting, and then nothing for ever. */
export async function startTongueTiedNats(t, nats) {
  let clients = 0;
  const server = createServer((near) => {
    const far = connect(nats.port, "127.0.0.1").on("error", () => {});
    near.on("error", () => {}).on("close", () => far.destroy());
    if (clients++ > 0) near.pipe(far).pipe(near);
    else far.once("data", (greeting) => near.resume().write(greeting));
  });
  return listenAsNats(t, server);
}

async function listenAsNats(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(t, async () => server.close());
  return `nats://127.0.0.1:${server.address().port}`;
}

/**
 * Stands before `nats`, and drops each message for which `loses(subject, payload)` is true.
 * `holdBack(condition)` waits for one such message, and gives its `subject` and a way to `release` it.
 */
export async function startLossyNats(t, nats) {
  const lossy = { loses: () => false, lost: 0 };
  let hold = null;
  lossy.holdBack = (condition) => {
    hold = { condition };
    return until(() => hold.message, "a message to hold back");
  };
  const pass = (from, to) => {
    from.on("error", () => {}).on("close", () => to.destroy());
    readOperations(from, ([verb, subject], payload, bytes) => {
      const isMessage = /MSG|PUB/.test(verb);
      if (isMessage && hold && !hold.message && hold.condition(subject, payload)) {
        hold.message = { subject, release: () => to.write(bytes) };
      } else if (isMessage && lossy.loses(subject, payload)) lossy.lost++;
      else to.write(bytes);
    });
  };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: nats.port, host: "127.0.0.1", noDelay: true });
    pass(near, far);
    pass(far, near);
  });
  lossy.url = await listenAsNats(t, server);
  return lossy;
}
