/** A worker that runs one view. */

import type { FromWorker, ToWorker } from "../drawing/runner";

interface ScriptPolicy {
  createScriptURL(address: string): string;
}

declare const trustedTypes: { createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy };

export class ViewWorker {
  /** A page cannot read its own security policy, and each refusal is reported: so it asks once. */
  static #isRefused = false;
  static #policy?: ScriptPolicy;
  onRepaint?: () => void;
  readonly #worker: Worker;
  /** For each answer that is due, in order. */
  readonly #waiting: { resolve(answer: unknown): void; reject(error: unknown): void }[] = [];

  /** Gives nothing where a worker may not, or cannot, draw. Rejects if the download fails. */
  static async start(address: string): Promise<ViewWorker | undefined> {
    if (ViewWorker.#isRefused) return undefined;
    // A worker must come from the page's own origin, but it may then import from any.
    const isOwn = new URL(address).origin === origin;
    const code = `import(${JSON.stringify(address)}).catch(e=>postMessage({error:String(e)}))`;
    const script = isOwn
      ? address
      : URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    let worker: ViewWorker | undefined;
    try {
      worker = new ViewWorker(ViewWorker.#trusted(script));
      if (await worker.#nextAnswer()) return worker;
    } catch (error) {
      worker?.end();
      if (typeof error === "string") throw new Error(error);
      // From the page's own origin, a failed download and a refusal look the same.
      if (isOwn && worker) return undefined;
    } finally {
      URL.revokeObjectURL(script);
    }
    worker?.end();
    ViewWorker.#isRefused = true;
    return undefined;
  }

  static #trusted(script: string): string {
    if (!("trustedTypes" in self)) return script;
    ViewWorker.#policy ??= trustedTypes.createPolicy("meadow-scene", {
      createScriptURL: (address) => address,
    });
    return ViewWorker.#policy.createScriptURL(script);
  }

  private constructor(script: string) {
    this.#worker = new Worker(script, { type: "module", name: "meadow-scene" });
    this.#worker.onerror = (event) => this.#waiting.shift()?.reject(event);
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data === "repaint") this.onRepaint?.();
      else if ("error" in data) this.#waiting.shift()?.reject(data.error);
      else this.#waiting.shift()?.resolve(data.answer);
    };
  }

  ask(message: ToWorker, transfer: Transferable[] = []): Promise<unknown> {
    this.#worker.postMessage(message, transfer);
    return this.#nextAnswer();
  }

  /** Frees all that the view held, its WebGL context too. */
  end(): void {
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(new Error("the view has ended"));
  }

  #nextAnswer(): Promise<unknown> {
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
