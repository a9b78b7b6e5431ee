// Somebody else's web site, on a port of its own, for the element to be embedded in.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { extname } from "node:path";

const TYPES = { ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** Passes a WebSocket's handshake, and all that follows it, on to `path` at the daemon's `port`. */
export function forwardSocket(t, asked, near, port, path) {
  const far = connect(port, "127.0.0.1");
  const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  far.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
  near.on("error", () => far.destroy());
  far.on("error", () => near.destroy());
  near.pipe(far).pipe(near);
  t.after(() => near.destroy());
}

/**
 * Serves `files`, by path; any other address gets `files["404"]`. `policy` is its content security
 * policy. With `mount: {prefix, port}` it is also a reverse proxy for a daemon under that prefix,
 * which answers 502 whenever `mount.fails(path)` says so.
 */
export async function startSite(t, files, { policy, mount } = {}) {
  const isMounted = ({ url }) => mount && url.startsWith(mount.prefix);
  const unprefixed = ({ url }) => url.slice(mount.prefix.length - 1);

  const server = createServer((asked, answer) => {
    if (isMounted(asked) && mount.fails?.(unprefixed(asked).split("?")[0])) {
      answer.writeHead(502).end();
      return;
    }
    if (isMounted(asked)) {
      const target = { host: "127.0.0.1", port: mount.port, headers: asked.headers };
      request({ ...target, path: unprefixed(asked) }, (reply) => {
        reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
      })
        .on("error", () => answer.writeHead(502).end())
        .end();
      return;
    }
    const [path] = asked.url.split("?");
    answer.setHeader("Content-Type", TYPES[extname(path)] ?? "text/html");
    if (policy) answer.setHeader("Content-Security-Policy", policy);
    answer.writeHead(path in files ? 200 : 404).end(files[path] ?? files[404]);
  });

  server.on("upgrade", (asked, near) =>
    forwardSocket(t, asked, near, mount.port, unprefixed(asked)),
  );

  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}
