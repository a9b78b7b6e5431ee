/** The other files of the client that this code is a part of. */

import { loadFile, type Origin } from "./download";

/** This code is served as assets/NAME-VERSION.js, under whatever prefix the server has. */
export function ownOrigin(): Origin {
  const [, root, version] = import.meta.url.match(/^(.*\/)assets\/[^/]*-(\w+)\.js/) ?? [];
  return { root, version };
}

/** The bundler turns each `import()` of a source file into a call of this. */
export function importFile(name: string): Promise<unknown> {
  return loadFile(ownOrigin(), name, (address) => import(address));
}
