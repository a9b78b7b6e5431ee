/** Gives the owner's commands: asks first about those that destroy, and says what came of each. */

import { type Api, Refusal } from "./api";
import { byId } from "./dom";

const DONE_MS = 2500;
const FAILED_MS = 8000;

export interface Question {
  readonly title: string;
  readonly consequence: string;
  readonly yes: string;
  readonly offersBan?: boolean;
}

export class Commander {
  readonly #api: Api;
  readonly #changed: () => void;
  #toastTimer?: number;

  constructor(api: Api, changed: () => void) {
    this.#api = api;
    this.#changed = changed;
  }

  confirm({ title, consequence, yes, offersBan }: Question): Promise<boolean> {
    const dialog = document.querySelector("dialog") as HTMLDialogElement;
    byId("question").textContent = title;
    byId("consequence").textContent = consequence;
    byId("yes").textContent = yes;
    byId("ban-field").hidden = !offersBan;
    byId<HTMLSelectElement>("ban").value = "";
    byId("yes").onclick = () => dialog.close("yes");
    byId("no").onclick = () => dialog.close();
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue === "yes");
    });
  }

  /** `done` is what to say if it works. Returns whether it did. */
  async send(method: string, path: string, done: string, body?: object): Promise<boolean> {
    try {
      await this.#api.call(method, path, body);
    } catch (error) {
      const why = error instanceof Refusal ? error.message : "the daemon did not answer";
      this.#say(`That failed: ${why}.`, true);
      return false;
    }
    this.#say(done, false);
    this.#changed();
    return true;
  }

  #say(text: string, hasFailed: boolean): void {
    const toast = byId("toast");
    toast.textContent = text;
    toast.classList.toggle("failed", hasFailed);
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => toast.replaceChildren(), hasFailed ? FAILED_MS : DONE_MS);
  }
}
