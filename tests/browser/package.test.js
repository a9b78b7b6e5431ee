// The npm package, packed and installed outside the checkout.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { pathToFileURL } from "node:url";
import { outputOf, root, scratch, startDaemon, until } from "../support/daemon.js";
import { BARE_SCENE, inBrowser, live, serveScene } from "../support/page.js";
import { startSite } from "../support/site.js";

const manual = readFileSync(join(root, "docs/reference/npm.md"), "utf8");
const exampleUnder = (heading) => manual.split(`## ${heading}\n`)[1].match(/```\w+\n(.*?)```/s)[1];

inBrowser("the npm package", (open) => {
  const endings = [];
  const app = scratch({ after: (ending) => endings.push(ending) });
  const inApp = (program, ...words) => outputOf(program, words, { cwd: app });
  const tool = (name) => join(app, "node_modules/.bin", name);
  const installed = (name) => join(app, "node_modules/meadow-scene", name);
  const manifest = () =>
    JSON.parse(readFileSync(installed("custom-elements.json"))).modules[0].declarations[0];

  before(async () => {
    cpSync(join(root, "tests/react_app"), app, { recursive: true, verbatimSymlinks: true });
    const tarball = await inApp(process.execPath, join(root, "clients/web/pack.js"), app);
    await inApp("npm", "install", "--offline", "--ignore-scripts", "--no-audit", tarball.trim());
  });
  after(() => Promise.all(endings.map((ending) => ending())));

  it("passes tsc --strict, with the manual's example and every attribute of its manifest", async () => {
    const names = manifest().attributes.map(({ name }) => `"${name}"`);
    const check = `import type { MeadowSceneProps } from "meadow-scene/react";
      export const names: (keyof MeadowSceneProps)[] = [${names}];`;
    writeFileSync(join(app, "names.ts"), check);
    writeFileSync(join(app, "footer.tsx"), exampleUnder("In a page"));
    await inApp(tool("tsc"), "--strict");
  });

  it("runs in a React project built by Vite, which outwaits a daemon that is down", async (t) => {
    await inApp(tool("vite"), "build");
    const built = (name) => readFileSync(join(app, "dist", name));
    const [script] = readdirSync(join(app, "dist/assets"));
    const files = { "/": built("index.html"), [`/assets/${script}`]: built(`assets/${script}`) };
    const daemon = await serveScene(t, BARE_SCENE);
    let refusals = 0;
    const fails = (path) => path === "/embed.js" && refusals++ < 1;
    const site = await startSite(t, files, { mount: { prefix: "/m/", port: daemon.port, fails } });

    const page = await open(t, `${site}?server=/m`);
    await page.getByText("in shop").waitFor();
    await page.getByRole("button", { name: "Greet", exact: true }).first().click();
    await page.getByText("a star", { exact: true }).waitFor();
    assert.equal(refusals, 2);

    const elsewhere = await open(t, `${site}?server=${daemon.url}`);
    await live(elsewhere);
    const observed = () => customElements.get("meadow-scene").observedAttributes;
    const listed = manifest().attributes.map(({ name }) => name);
    assert.deepEqual((await elsewhere.evaluate(observed)).sort(), listed.sort());
  });

  it("is harmless on a server, where the manual's client runs and ends", async (t) => {
    const daemon = await startDaemon(t);
    const example = exampleUnder("In Node").replace("http://127.0.0.1:8404/", daemon.url);
    const imports = `import "meadow-scene/react"; import { load } from "meadow-scene";`;
    writeFileSync(join(app, "server.js"), `${imports} await load("nowhere");\n${example}`);
    assert.match(
      await inApp(process.execPath, "server.js"),
      /^[\d.]+\nviewer \d+ sends a heart\n$/,
    );
  });

  it("has a client that says why it cannot join, joins again, and sends all before it leaves", async (t) => {
    const client = await import(pathToFileURL(installed("client.js")));
    const scene = { parts: [{ id: "lamp", shape: "box", toggle: {} }] };
    const first = await serveScene(t, scene);
    await assert.rejects(client.join(first.url, { scene: "no" }), { reason: "unknown_scene" });
    await assert.rejects(client.join("meadow.example"), { reason: "bad_server" });

    const room = await client.join(first.url, { room: "our room" });
    t.after(() => room.close());
    assert.throws(() => room.send({ type: "greet", sign: "shout" }), /sign/);
    const heard = [];
    for (const type of ["disconnect", "connect"]) room.on(type, () => heard.push(type));
    await first.stop();
    await until(() => room.state === null, "the loss");
    assert.equal(room.send({ type: "pet" }), false);
    await assert.rejects(client.join(first.url), { reason: "unreachable" });
    await serveScene(t, scene, ["--listen", `127.0.0.1:${first.port}`]);
    await until(() => room.state, "the return");
    assert.deepEqual(heard, ["disconnect", "connect"]);

    const wasOn = room.state.objects.lamp.on;
    const passer = await client.join(first.url, { room: "our room" });
    passer.send({ type: "pet" });
    passer.send({ type: "activate", target: "lamp" });
    passer.close();
    await until(() => room.state.objects.lamp.on !== wasOn, "the last input");
  });
});
