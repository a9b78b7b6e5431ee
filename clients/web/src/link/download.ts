/** Fetches the client's own files and the scene's, and does not take one failure for an answer. */

/** A download that has not ended by now is given a rival. It may only be slow, so it goes on. */
const PATIENCE_MS = 5000;
const TRIES = 3;
const LAST_PATIENCE_MS = 30_000;

/** Settles as the first try to succeed does, or fails once all have failed or hung. */
export function persist<Result>(attempt: (isRetry: boolean) => Promise<Result>): Promise<Result> {
  let timer: number | undefined;
  return new Promise<Result>((resolve, reject) => {
    let tries = 0;
    let failures = 0;
    let isDone = false;
    const next = () => {
      if (isDone || tries === TRIES) return;
      const isRetry = tries++ > 0;
      clearTimeout(timer);
      timer =
        tries < TRIES
          ? setTimeout(next, PATIENCE_MS)
          : setTimeout(reject, LAST_PATIENCE_MS, new Error("a download has hung"));
      attempt(isRetry).then(
        (result) => {
          isDone = true;
          resolve(result);
        },
        (error) => (++failures === TRIES ? reject(error) : next()),
      );
    };
    next();
  }).finally(() => clearTimeout(timer));
}

/** A browser remembers that an `import()` failed, and joins one that hangs: each needs a new address. */
export function afresh(address: string): string {
  return `${address}?retry=${Math.random().toString(36).slice(2)}`;
}

/** Where the client's files are: `root` ends in a slash, and `version` is in each file's name. */
export interface Origin {
  readonly root: string;
  readonly version: string;
}

/**
 * Calls `load` with the address of the client's file `name`. A retry first asks which version the
 * daemon has now, because an upgrade takes the old files away from under an open page.
 */
export function loadFile<Result>(
  { root, version }: Origin,
  name: string,
  load: (address: string) => Promise<Result>,
): Promise<Result> {
  return persist(async (isRetry) => {
    if (!isRetry) return load(`${root}assets/${name}-${version}.js`);
    const current = await import(afresh(`${root}version.js`));
    return load(afresh(`${root}assets/${name}-${current.default}.js`));
  });
}
