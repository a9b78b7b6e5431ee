import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { describe, it } from "node:test";
import { meadowd, outputOf, run, scratch, startDaemon, until } from "../support/daemon.js";
import {
  ask,
  closeFrame,
  connect,
  frame,
  join,
  knock,
  OPCODE,
  requestText,
  responseOn,
  responsesOn,
  verdict,
} from "../support/raw.js";

/** A certificate and key for `name`, as the flags that give them. */
async function makePair(t, name, ...more) {
  const [cert, key] = ["cert.pem", "key.pem"].map((file) => joinPath(scratch(t), file));
  const kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
  const made = await run("openssl", [
    "req",
    "-x509",
    ...kind,
    "-subj",
    `/CN=${name}`,
    "-out",
    cert,
    "-keyout",
    key,
    ...more,
  ]);
  assert.equal(made.status, 0, made.stderr);
  return { cert, key, flags: ["--tls-cert", cert, "--tls-key", key] };
}

const presented = async (t, daemon) => (await connect(t, daemon)).getPeerCertificate(true);

describe("TLS", { concurrency: true }, () => {
  it("pages, viewers and refusals all go over it, in HTTP/1.1 alone", async (t) => {
    const daemon = await startDaemon(t, (await makePair(t, "first")).flags);
    assert.match(daemon.url, /^https:/);
    assert.equal((await ask(t, daemon, "/embed.js")).status, 200);
    assert.deepEqual(verdict((await knock(t, daemon, { query: "room=a.b" })).response), [
      400,
      "invalid_room",
    ]);
    const offered = await connect(t, daemon, {
      ALPNProtocols: ["h2", "http/1.1"],
      servername: "localhost",
    });
    assert.equal(offered.alpnProtocol, "http/1.1");
    const viewer = await join(t, daemon);
    const plain = await connect(t, { ...daemon, url: "http:" });
    plain.write("GET / HTTP/1.1\r\n\r\n");
    assert.deepEqual(verdict(await responseOn(plain)), [400, "https_required"]);
    await viewer.moreFrames(5);
    assert.deepEqual(viewer.gaps, []);
  });

  it("a session resumes on any worker", async (t) => {
    const daemon = await startDaemon(t, ["--lan", "--workers", "3"]);
    for (const maxVersion of ["TLSv1.2", "TLSv1.3"]) {
      const first = await connect(t, daemon, { maxVersion });
      await join(t, daemon, { socket: first }); // by now its ticket has come
      for (let i = 0; i < 3; i++) {
        const socket = await connect(t, daemon, { maxVersion, session: first.getSession() });
        assert.ok(socket.isSessionReused(), maxVersion);
        await join(t, daemon, { socket });
      }
    }
  });

  it("the library's own pongs and Close come whole among the frames", async (t) => {
    const daemon = await startDaemon(t, ["--lan", "--rate", "60"]);
    const viewer = await join(t, daemon, { answers: false });
    for (let i = 1; i <= 20; i++) {
      viewer.socket.write(frame(OPCODE.ping, `ping ${i}`));
      await until(() => String(viewer.pongs.at(-1)) === `ping ${i}`, "the pong");
    }
    viewer.socket.write(closeFrame(1000));
    assert.deepEqual(await viewer.closing(), [1000, ""]);
    await until(() => viewer.socket.ended, "the end");
    assert.deepEqual([viewer.gaps, viewer.afterClose], [[], 0]);
  });

  it("TLS 1.2 has forward secrecy and authenticated ciphers, and nothing older is spoken", async (t) => {
    const daemon = await startDaemon(t, ["--lan"]);
    const offer = (ciphers, maxVersion = "TLSv1.2") =>
      connect(t, daemon, { ciphers: `${ciphers}:@SECLEVEL=0`, minVersion: "TLSv1", maxVersion });
    assert.equal((await offer("ALL")).getCipher().name, "ECDHE-ECDSA-AES128-GCM-SHA256");
    await assert.rejects(offer("ECDHE-ECDSA-AES128-SHA"), /alert handshake failure/);
    await assert.rejects(offer("ALL", "TLSv1.1"), /alert (protocol version|handshake failure)/);
  });

  it("records of every size are read, and so is a request that comes with the end", async (t) => {
    const daemon = await startDaemon(t, ["--lan"]);
    const socket = await connect(t, daemon);
    const answers = responsesOn(socket);
    const sizes = [1, 16_000, 9000, 16_000, 16_000, 5, 12_000];
    for (const size of sizes) socket.write(requestText("/healthz", { Filler: "x".repeat(size) }));
    socket.end(requestText("/embed.js"));
    await until(() => socket.ended, "the end");
    const statuses = answers.map(({ status }) => status);
    assert.deepEqual(statuses, Array(sizes.length + 1).fill(200));
  });

  it("each kind of key is taken, in its older form too, and in one file with the chain", async (t) => {
    const makers = [
      "genrsa -traditional 2048",
      "genpkey -algorithm RSA",
      "genpkey -algorithm ED25519",
      "ecparam -genkey -name secp384r1",
      "ecparam -genkey -name prime256v1 -conv_form compressed",
    ];
    for (const maker of makers) {
      const file = joinPath(scratch(t), "both.pem");
      writeFileSync(file, await outputOf("openssl", maker.split(" ")));
      const cert = await outputOf("openssl", ["req", "-x509", "-subj", "/CN=kind", "-key", file]);
      writeFileSync(file, `A note\n${cert}${readFileSync(file)}`.replaceAll("\n", "\r\n"));
      const daemon = await startDaemon(t, ["--tls-cert", file, "--tls-key", file]);
      for (const maxVersion of ["TLSv1.2", "TLSv1.3"]) {
        await join(t, daemon, { socket: await connect(t, daemon, { maxVersion }) });
      }
    }
  });

  it("the whole chain is presented", async (t) => {
    const issuer = await makePair(t, "issuer");
    const leaf = await makePair(t, "leaf", "-CA", issuer.cert, "-CAkey", issuer.key);
    writeFileSync(leaf.cert, (await run("cat", [leaf.cert, issuer.cert])).stdout);
    const seen = await presented(t, await startDaemon(t, leaf.flags));
    assert.deepEqual([seen.subject.CN, seen.issuerCertificate.subject.CN], ["leaf", "issuer"]);
  });

  it("a reload changes the certificate and drops no one, and a bad one changes nothing", async (t) => {
    const [first, second] = [await makePair(t, "first"), await makePair(t, "second")];
    const daemon = await startDaemon(t, [...first.flags, "--workers", "2"]);
    const viewer = await join(t, daemon);
    copyFileSync(second.cert, first.cert);
    daemon.child.kill("SIGHUP");
    await until(() => /is not the key of/.test(daemon.stderr), "the complaint");
    assert.equal((await presented(t, daemon)).subject.CN, "first");
    copyFileSync(second.key, first.key);
    daemon.child.kill("SIGHUP");
    await until(async () => (await presented(t, daemon)).subject.CN === "second", "the new one");
    assert.equal((await presented(t, daemon)).subject.CN, "second");
    await viewer.moreFrames(2);
    assert.equal((await daemon.stop()).status, 0, daemon.stderr);
    assert.deepEqual(await viewer.closing(), [1001, "shutting_down"]);
  });

  it("bad files are errors that name the flag and the file", async (t) => {
    const [good, other] = [await makePair(t, "good"), await makePair(t, "other")];
    const locked = `${good.key}.locked`;
    await run("openssl", [
      "pkey",
      "-in",
      good.key,
      "-aes128",
      "-passout",
      "pass:test",
      "-out",
      locked,
    ]);
    const cases = [
      [`${good.cert}.lost`, good.key, /--tls-cert: cannot read \S+lost: no such file/],
      [good.key, good.key, /--tls-cert: \S+ holds no usable PEM certificate/],
      [good.cert, good.cert, /--tls-key: \S+ holds no PEM private key/],
      [good.cert, locked, /--tls-key: \S+ holds no PEM private key without a passphrase/],
      [good.cert, other.key, /--tls-key: \S+ is not the key of/],
    ];
    for (const [cert, key, message] of cases) {
      const { status, stderr } = await run(meadowd, [
        "--listen",
        "127.0.0.1:0",
        "--tls-cert",
        cert,
        "--tls-key",
        key,
      ]);
      assert.equal(status, 1);
      assert.match(stderr, message);
    }
    assert.equal((await run(meadowd, ["--tls-cert", good.cert])).status, 2);
  });

  it("--lan makes its own certificate, and prints the address and a QR code", async (t) => {
    const daemon = await startDaemon(t, ["--lan"]);
    const seen = await presented(t, daemon);
    assert.match(seen.subjectaltname, /IP Address:127\.0\.0\.1/);
    assert.ok(new Date(seen.valid_from) < new Date() && new Date() < new Date(seen.valid_to));
    await join(t, daemon);
    assert.ok(daemon.stdout.includes(`on a phone, open ${daemon.url} `));
    assert.equal(daemon.stdout.split("█▀▀▀▀▀█").length - 1 >= 2, true, "the finder patterns");
  });

  it("a TLS handshake that never comes is timed out", async (t) => {
    const daemon = await startDaemon(t, ["--lan", "--handshake-timeout", "1"]);
    assert.equal(await responseOn(await connect(t, { ...daemon, url: "http:" })), null);
  });
});
