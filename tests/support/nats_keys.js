// Keys for NATS: certificates, and the signed claims of an operator with a user's .creds file.

import assert from "node:assert/strict";
import { generateKeyPairSync, sign } from "node:crypto";
import { join } from "node:path";
import { run, scratch } from "./daemon.js";

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const prefixOf = (letter) => BASE32.indexOf(letter) << 3;

/** NATS writes a key as base 32 of its bytes and their CRC-16. */
function spell(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 255, crc >> 8].map((it) => it.toString(2).padStart(8, "0"));
  const letterOf = (five) => BASE32[Number.parseInt(five.padEnd(5, "0"), 2)];
  return bits.join("").replace(/.{1,5}/g, letterOf);
}

/** `kind` is O for an operator, A for an account and U for a user. */
function makeKey(kind) {
  const { privateKey } = generateKeyPairSync("ed25519");
  const { d, x } = privateKey.export({ format: "jwk" });
  const seedPrefix = [prefixOf("S") | (prefixOf(kind) >> 5), (prefixOf(kind) & 31) << 3];
  return {
    privateKey,
    name: spell([prefixOf(kind), ...Buffer.from(x, "base64url")]),
    seed: spell([...seedPrefix, ...Buffer.from(d, "base64url")]),
  };
}

function certify(issuer, subject, nats) {
  const claims = { iss: issuer.name, sub: subject.name, iat: 1, nats: { ...nats, version: 2 } };
  const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign(null, Buffer.from(signed), issuer.privateKey).toString("base64url")}`;
}

/** Returns the server's `configuration`, and the `creds` and `seed` of a user with JetStream. */
export function makeOperator() {
  const [operator, system, account, user] = [..."OAAU"].map(makeKey);
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, imports: -1, exports: -1, wildcards: true };
  const jetStream = { ...limits, mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const configuration = `
    operator: "${certify(operator, operator, { type: "operator" })}"
    system_account: ${system.name}
    resolver: MEMORY
    resolver_preload: {
      ${system.name}: "${certify(operator, system, { type: "account", limits })}"
      ${account.name}: "${certify(operator, account, { type: "account", limits: jetStream })}"
    }`;
  const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n\n`;
  const creds =
    block("NATS USER JWT", certify(account, user, { type: "user", ...unlimited })) +
    block("USER NKEY SEED", user.seed);
  return { configuration, creds, seed: user.seed };
}

/** A certificate that is its own authority. */
export async function makeCertificate(t, names) {
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(scratch(t), name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const files = ["-addext", `subjectAltName=${names}`, "-out", certificate, "-keyout", key];
  assert.equal((await run("openssl", [...request.split(" "), ...files])).status, 0);
  return { certificate, key, serve: ["--tlscert", certificate, "--tlskey", key] };
}
