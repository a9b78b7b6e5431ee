// Drives Firefox, by WebDriver BiDi, and WebKitGTK, by classic WebDriver, on a display of their own.
// Playwright can drive only its own patched builds of them.
//
// Each gives `goto(url)`, `evaluate(function, argument)`, `mouse(actions)` in WebDriver's form, and
// `screenshot()`, a PNG in base64. All of it ends with the test.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import WebSocket from "ws";
import { atEnd, scratch, start, until } from "./daemon.js";

const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true, // it has no business beyond loopback
  "network.proxy.type": 0,
  "webgl.force-enabled": true, // Mesa's software renderer is on its blocklist
};

const asMouse = (actions) => [{ type: "pointer", id: "mouse", actions }];
const asCall = (run, argument) =>
  `(async () => JSON.stringify(await (${run})(${JSON.stringify(argument)}) ?? null))()`;

function launch(t, program, args, env) {
  const running = start(program, args, { env: { ...process.env, ...env } });
  atEnd(t, () => running.stop());
  running.says = (pattern) =>
    until(
      () => {
        if (running.over) throw new Error(`${program} ended:\n${running.stderr}`);
        return (running.stdout + running.stderr).match(pattern)?.[1];
      },
      `${program} to start`,
      60_000,
    );
  return running;
}

/** Headless, neither has WebGL. Returns the environment for a browser. */
async function startDesktop(t) {
  const home = scratch(t);
  const server = launch(t, "Xvfb", ["-displayfd", "1", "-screen", "0", "1024x768x24"]);
  const DISPLAY = `:${await server.says(/^(\d+)\n/)}`;
  return { DISPLAY, HOME: home, GDK_BACKEND: "x11", NO_AT_BRIDGE: "1" };
}

export async function startFirefox(t) {
  const desktop = await startDesktop(t);
  const profile = scratch(t);
  const line = (pair) => `user_pref(${pair.map((it) => JSON.stringify(it))});\n`;
  writeFileSync(join(profile, "user.js"), Object.entries(FIREFOX_PREFERENCES).map(line).join(""));
  const args = ["--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  const firefox = launch(t, process.env.FIREFOX ?? "firefox-esr", args, desktop);
  const socket = new WebSocket(`${await firefox.says(/BiDi listening on (\S+)\n/)}/session`);
  await once(socket, "open");
  socket.on("message", (text) => socket.emit(`answer ${JSON.parse(text).id}`, JSON.parse(text)));
  let commands = 0;
  const ask = async (method, params) => {
    const id = ++commands;
    socket.send(JSON.stringify({ id, method, params }));
    const [answer] = await once(socket, `answer ${id}`, { signal: AbortSignal.timeout(60_000) });
    const fault = answer.message ?? answer.result.exceptionDetails?.text;
    if (fault) throw new Error(`${method}: ${fault}`);
    return answer.result;
  };
  await ask("session.new", { capabilities: {} });
  atEnd(t, () => ask("browser.close", {}).then(() => firefox.ended));
  const [{ context }] = (await ask("browsingContext.getTree", {})).contexts;
  return {
    goto: (url) => ask("browsingContext.navigate", { context, url, wait: "complete" }),
    async evaluate(run, argument) {
      const call = { expression: asCall(run, argument), target: { context }, awaitPromise: true };
      return JSON.parse((await ask("script.evaluate", call)).result.value);
    },
    mouse: (actions) => ask("input.performActions", { context, actions: asMouse(actions) }),
    screenshot: async () => (await ask("browsingContext.captureScreenshot", { context })).data,
  };
}

/** The driver cannot choose a port and say which. */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startWebKit(t) {
  const desktop = await startDesktop(t);
  const port = await freePort();
  launch(t, "WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], desktop);
  const ask = async (method, path, body) => {
    const request = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) };
    const answer = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await until(() => ask("GET", "status").catch(() => false), "WebKitWebDriver to start");
  const session = `session/${(await ask("POST", "session", { capabilities: {} })).sessionId}`;
  atEnd(t, () => ask("DELETE", session));
  return {
    goto: (url) => ask("POST", `${session}/url`, { url }),
    async evaluate(run, argument) {
      const call = { script: `return ${asCall(run, argument)}`, args: [] };
      return JSON.parse(await ask("POST", `${session}/execute/sync`, call));
    },
    mouse: (actions) => ask("POST", `${session}/actions`, { actions: asMouse(actions) }),
    screenshot: () => ask("GET", `${session}/screenshot`),
  };
}
