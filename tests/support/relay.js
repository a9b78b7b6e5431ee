// An HTTP proxy in front of a daemon, which notes each file and can refuse, hold or rewrite it.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { forwardSocket } from "./site.js";

/**
 * The result has `url`, and `served`: `{path, bytes}` for each answer. A test may set:
 * - `refuses(path)`: that request is answered 502;
 * - `holds(path)`: it waits in `held`, until `release()`;
 * - `renames`, `[old, new]`: the daemon seems to say `new` wherever it says `old`, and to have no
 *   file with `old` in its name.
 */
export async function startRelay(t, port) {
  const relay = { served: [], held: [] };
  relay.release = () => {
    relay.holds = undefined;
    for (const resume of relay.held.splice(0)) resume();
  };

  const forward = async (asked, answer) => {
    const { url: path, headers } = asked;
    if (relay.holds?.(path)) await new Promise((resume) => relay.held.push(resume));
    if (relay.refuses?.(path)) return answer.writeHead(502).end();
    const [old, renamed] = relay.renames ?? [];
    if (old && path.includes(old)) return answer.writeHead(404).end();
    if (old) delete headers["accept-encoding"];
    const target = {
      host: "127.0.0.1",
      port,
      headers,
      path: old ? path.replace(renamed, old) : path,
    };
    const [reply] = await once(request(target).end(), "response");
    const body = await buffer(reply);
    relay.served.push({ path, bytes: body.length });
    answer.writeHead(reply.statusCode, reply.headers);
    return answer.end(old ? String(body).replaceAll(old, renamed) : body);
  };

  const server = createServer((asked, answer) =>
    forward(asked, answer).catch(() => answer.destroy()),
  );
  server.on("upgrade", (asked, near) => forwardSocket(t, asked, near, port, asked.url));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  relay.url = `http://127.0.0.1:${server.address().port}/`;
  return relay;
}
