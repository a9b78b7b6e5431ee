// A first visit, as a browser makes it over HTTP/1.1: the page, then all its files at once on up to
// six connections, then the socket. It starts with no cache and no TLS session.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import WebSocket from "ws";

const MESSAGES_TO_JOIN = 2; // hello and a keyframe

// The key exchange is most of a handshake, so it is named, and not left to the machine's settings.
const ANY_CERTIFICATE = {
  secureContext: createSecureContext({ ecdhCurve: "X25519" }),
  rejectUnauthorized: false,
};

const clientFor = (url) => (url.startsWith("https") ? https : http);

/** Gives `{headers, body}`. */
export async function download(url, { agent, encoding = "br, gzip" } = {}) {
  const options = { agent, headers: { "Accept-Encoding": encoding }, ...ANY_CERTIFICATE };
  const [answer] = await once(clientFor(url).get(url, options), "response");
  if (answer.statusCode !== 200) throw new Error(`${url} answered ${answer.statusCode}`);
  return { headers: answer.headers, body: await buffer(answer) };
}

/** Gives the socket, and the messages that it took to join. */
export function enter(url, agent, query = "") {
  const socket = new WebSocket(`${url}ws${query}`, "meadow.v1", { agent, ...ANY_CERTIFICATE });
  const messages = [];
  return new Promise((resolve, reject) => {
    socket.on("error", reject).on("message", (message) => {
      if (messages.push(message) === MESSAGES_TO_JOIN) resolve({ socket, messages: [...messages] });
    });
  });
}

/** `paths` begins with the page's. */
export async function visit({ url, hasRoom }, [page, ...paths]) {
  const agent = new (clientFor(url).Agent)({ keepAlive: true, maxSockets: 6 });
  await download(new URL(page, url).href, { agent });
  await Promise.all(paths.map((path) => download(new URL(path, url).href, { agent })));
  agent.destroy(); // a socket has a connection of its own, but resumes the session
  if (!hasRoom) return;
  const { socket } = await enter(url, agent);
  socket.close();
  await once(socket, "close");
}

/** The longest that `socket` goes without a message, from now until `seconds` after `event()`. */
export async function longestGapMs(socket, seconds, event = () => {}) {
  let [lastMs, longestMs] = [performance.now(), 0];
  const hear = () => {
    longestMs = Math.max(longestMs, performance.now() - lastMs);
    lastMs = performance.now();
  };
  socket.on("message", hear);
  await event();
  await sleep(seconds * 1000);
  socket.off("message", hear);
  hear();
  return longestMs;
}
