// HTTP and WebSockets byte by byte, for what a well-mannered client library will not do: stall, stop
// half way, or send a broken frame.

import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";
import { until } from "./daemon.js";

export const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };
const CHECKED_DELTA = 4;
const KINDS = { 1: "hello", 2: "keyframe", 3: "delta", 4: "delta", 5: "pong", 6: "pace" };

/** A connection to the daemon, over TLS if that is what it serves. `ended` tells when it is over. */
export async function connect(t, daemon, options = {}) {
  const address = { host: "127.0.0.1", port: daemon.port, ...options };
  const secure = daemon.url.startsWith("https");
  const socket = secure
    ? tls.connect({ rejectUnauthorized: false, ...address })
    : net.connect(address);
  t.after(() => socket.destroy());
  socket.on("close", () => {
    socket.ended = true;
  });
  await once(socket, secure ? "secureConnect" : "connect");
  return socket
    .unref()
    .setNoDelay()
    .on("error", () => {});
}

/** A header whose value is null is left out; one whose value is an array is repeated. */
export function requestText(path, headers = {}, method = "GET") {
  const lines = Object.entries({ Host: "localhost", ...headers }).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${name}: ${each}\r\n`),
  );
  return `${method} ${path} HTTP/1.1\r\n${lines.join("")}\r\n`;
}

function readResponse(bytes) {
  const end = bytes.indexOf("\r\n\r\n");
  if (end < 0) return null;
  const [first, ...lines] = bytes.toString("latin1", 0, end).split("\r\n");
  const pairs = lines.map((line) => line.match(/^(.*?): *(.*)$/));
  const headers = Object.fromEntries(pairs.map(([, name, value]) => [name.toLowerCase(), value]));
  return { status: Number(first.split(" ")[1]), headers, body: bytes.subarray(end + 4) };
}

/** Everything that comes until the connection ends, as `{status, headers, body}`, or null. */
export async function responseOn(socket) {
  const chunks = [];
  socket.on("data", (chunk) => chunks.push(chunk)).resume();
  await until(() => socket.ended, "the answer");
  return readResponse(Buffer.concat(chunks));
}

/** A list that grows by each whole answer on a connection that is kept alive. */
export function responsesOn(socket) {
  const answers = [];
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let next = readResponse(unread); next; next = readResponse(unread)) {
      const size = Number(next.headers["content-length"] ?? 0);
      if (next.body.length < size) return;
      answers.push({ ...next, body: next.body.subarray(0, size) });
      unread = next.body.subarray(size);
    }
  });
  return answers;
}

export async function ask(t, daemon, path, headers = {}, method = "GET") {
  const socket = await connect(t, daemon);
  socket.write(requestText(path, { Connection: "close", ...headers }, method));
  return responseOn(socket);
}

/** One frame from a client. The mask is all zeros. */
export function frame(opcode, payload = "", { final = true, masked = true, size } = {}) {
  const bytes = Buffer.from(payload);
  const length = size ?? bytes.length;
  const wide = Buffer.alloc(length < 126 ? 0 : length < 65536 ? 2 : 8);
  if (wide.length === 2) wide.writeUInt16BE(length);
  if (wide.length === 8) wide.writeBigUInt64BE(BigInt(length));
  const code = { 0: length, 2: 126, 8: 127 }[wide.length];
  const head = Buffer.from([(final ? 128 : 0) | opcode, (masked ? 128 : 0) | code]);
  return Buffer.concat([head, wide, Buffer.alloc(masked ? 4 : 0), bytes]);
}

export function closeFrame(code) {
  return frame(OPCODE.close, [code >> 8, code & 255]);
}

/**
 * Gathers `messages`, each with a `kind` and, if it is a frame, its `step`. A Close is `closed`.
 * `chunk` numbers the read that a message ended in.
 */
class RawViewer {
  messages = [];
  closed = null;
  afterClose = 0;
  pings = 0;
  pongs = [];
  #unread = Buffer.alloc(0);
  #chunks = 0;
  #step = 0;

  constructor(socket, answers) {
    this.socket = socket;
    this.answers = answers;
    socket.on("data", (chunk) => this.#read(chunk));
  }

  of(...kinds) {
    return this.messages.filter(({ kind }) => kinds.includes(kind));
  }

  get frames() {
    return this.of("keyframe", "delta", "state");
  }

  get step() {
    return this.#step;
  }

  /** The frames that do not follow the one before. */
  get gaps() {
    const stride = 60 / this.of("hello")[0].rate;
    return this.frames.filter((each, i, all) => i > 0 && each.step !== all[i - 1].step + stride);
  }

  send(input) {
    this.socket.write(frame(OPCODE.text, JSON.stringify(input)));
  }

  /** Waits for a message of this kind, from now on. */
  next(kind) {
    const seen = this.of(kind).length;
    return until(() => this.of(kind)[seen], `a ${kind}`);
  }

  moreFrames(count) {
    const wanted = this.frames.length + count;
    return until(() => this.frames.length >= wanted, `${count} more frames`);
  }

  /** Waits for the server's Close, and gives its code and the name that leads its text. */
  async closing() {
    await until(() => this.closed || this.socket.ended, "a Close");
    return [this.closed?.code, this.closed?.text.split(":")[0]];
  }

  #read(chunk) {
    this.#chunks++;
    this.#unread = Buffer.concat([this.#unread, chunk]);
    if (!this.response) {
      this.response = readResponse(this.#unread);
      if (!this.response) return;
      this.#unread = this.response.body;
    }
    while (this.response.status === 101 && this.#readFrame());
  }

  #readFrame() {
    const bytes = this.#unread;
    const start = 2 + ({ 126: 2, 127: 8 }[bytes[1]] ?? 0);
    if (bytes.length < start) return false;
    const size =
      start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6);
    if (bytes.length < start + size) return false;
    this.#unread = bytes.subarray(start + size);
    this.#hear(bytes[0] ^ 128, bytes.subarray(start, start + size));
    return true;
  }

  #hear(opcode, payload) {
    if (this.closed) this.afterClose++;
    if (opcode === OPCODE.close) {
      this.closed = { code: payload.readUInt16BE(0), text: payload.toString("utf8", 2) };
      if (this.answers) this.socket.write(closeFrame(this.closed.code));
    } else if (opcode === OPCODE.ping) {
      this.pings++;
      if (this.answers) this.socket.write(frame(OPCODE.pong, payload));
    } else if (opcode === OPCODE.pong) {
      this.pongs.push(payload);
    } else {
      const message = opcode === OPCODE.text ? this.#readText(payload) : this.#readBinary(payload);
      this.#step = message.step ?? this.#step;
      this.messages.push({ ...message, chunk: this.#chunks });
    }
  }

  #readText(payload) {
    const { type, fireflies: _, layout: __, ...rest } = JSON.parse(payload);
    return { kind: type, ...rest };
  }

  #readBinary(payload) {
    const kind = KINDS[payload[0]];
    switch (kind) {
      case "hello":
        return this.#readText(payload.subarray(1));
      case "keyframe":
        return { kind, step: Number(payload.readBigUInt64LE(1)) };
      case "delta": {
        const checksum = payload[0] === CHECKED_DELTA ? payload.readUInt32LE(2) : undefined;
        return { kind, step: this.#step + ((payload[1] - this.#step) & 255), checksum };
      }
      case "pong":
        return { kind, t: payload.readDoubleLE(1), time: payload.readDoubleLE(9) };
      case "pace":
        return { kind, frames: payload[1] };
      default:
        throw new Error(`a message of unknown type ${payload[0]}`);
    }
  }
}

export const HANDSHAKE = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Key": "bWVhZG93IHRlc3Qga2V5IQ==",
  "Sec-WebSocket-Version": 13,
  "Sec-WebSocket-Protocol": "meadow.v1",
};

/**
 * Sends a handshake, and waits for its `response`. Unless `answers` is false, the viewer answers
 * WebSocket pings and a Close. `socket` is a connection to use, and `early` goes in the same write.
 */
export async function knock(t, daemon, options = {}) {
  const { query = "", json, headers, answers = true, socket, early = Buffer.alloc(0) } = options;
  const viewer = new RawViewer(socket ?? (await connect(t, daemon)), answers);
  const form = json ? { "Sec-WebSocket-Protocol": "meadow.v1.json" } : {};
  const text = requestText(`/ws?${query}`, { ...HANDSHAKE, ...form, ...headers });
  viewer.socket.write(Buffer.concat([Buffer.from(text), early]));
  await until(() => viewer.response || viewer.socket.ended, "the answer to a handshake");
  return viewer;
}

/** The same, and waits for the first frame. */
export async function join(t, daemon, options = {}) {
  const viewer = await knock(t, daemon, options);
  if (viewer.response?.status !== 101) throw new Error(`refused: ${viewer.response?.body}`);
  await viewer.moreFrames(viewer.frames.length ? 0 : 1);
  return viewer;
}

/** The status and the named reason of an answer. */
export function verdict({ status, headers }) {
  return [status, headers["meadow-reason"]];
}
