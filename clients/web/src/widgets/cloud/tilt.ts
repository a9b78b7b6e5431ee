/** Sends the device's raw orientation while the tilt switch is on. The server does the rest. */

import type { WidgetHost } from "../../stage/widget";
import type { Button } from "../../ui/button";
import type { StringKey } from "../../ui/strings";
import type { Input } from "../../wire/input";

const SAMPLE_MS = 66;
/** The server forgets a viewer who is silent for 2 s, and a still phone reports nothing. */
const REPEAT_MS = 500;
const SENSOR_WAIT_MS = 2000;

const ICON =
  "M11.5 3.5l6.5 2a1.5 1.5 0 011 1.9l-4 12.3a1.5 1.5 0 01-1.9 1l-6.5-2.1a1.5 1.5 0 01-1-1.9l4-12.2a1.5 1.5 0 011.9-1M3 11a9 9 0 012-4.5M21.5 13a9 9 0 01-2 4.5";

/** Safari gives no readings until this has been called inside a tap. */
interface Gated {
  requestPermission?(): Promise<string>;
}

/** Calls `found` if tilt is worth offering: on a touch screen, or once a sensor has reported. */
function detectTilt(found: () => void, signal: AbortSignal): void {
  if (matchMedia("(any-pointer: coarse)").matches) {
    found();
  } else if (isSecureContext) {
    const check = (event: DeviceOrientationEvent) => event.beta !== null && found();
    addEventListener("deviceorientation", check, { once: true, signal });
  }
}

/** Why there can be no readings, if that can be known beforehand. */
async function obstacle(): Promise<StringKey | undefined> {
  if (!isSecureContext) return "tiltNeedsHttps";
  const sensor = window.DeviceOrientationEvent as Gated | undefined;
  if (!sensor) return "tiltNoSensor";
  const answer = await sensor.requestPermission?.().catch(() => "denied");
  return answer === "denied" ? "tiltDenied" : undefined;
}

export class TiltSwitch {
  readonly #host: WidgetHost;
  readonly #sent: () => void;
  readonly #button: Button;
  #running?: AbortController;
  #still = false;

  /** `sent` is called after each input. */
  constructor(host: WidgetHost, sent: () => void) {
    this.#host = host;
    this.#sent = sent;
    const press = () => this.#toggle();
    this.#button = host.controls.addButton({ name: "tilt", label: "tilt", icon: ICON, press });
    this.#button.check(false);
    this.#button.offer(false);
    detectTilt(() => this.#button.offer(true), host.signal);
    host.signal.addEventListener("abort", () => this.#stop());
  }

  run(visible: boolean, still: boolean): void {
    this.#still = still;
    if (still) this.#stop("tiltPaused");
    if (!visible) this.#stop();
  }

  #toggle(): void {
    if (this.#running) this.#stop();
    else if (this.#still) this.#host.controls.say("tiltPaused");
    else this.#start();
  }

  #show(on: boolean, notice?: StringKey): void {
    this.#button.check(on);
    this.#host.controls.say(notice);
  }

  #send(input: Input): void {
    this.#host.send(input);
    this.#sent();
  }

  /** Must be called from inside a tap. */
  async #start(): Promise<void> {
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#show(true, "tiltHowTo");
    const reason = await obstacle();
    if (signal.aborted) return;
    if (reason) this.#stop(reason);
    else this.#listen(signal);
  }

  /** `reason` is shown to a viewer who did not ask for it. */
  #stop(reason?: StringKey): void {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = undefined;
    this.#send({ type: "tilt", on: false });
    this.#show(false, reason);
  }

  #listen(signal: AbortSignal): void {
    let reading: { beta: number; gamma: number } | undefined;
    let sent = reading;
    let sentAtMs = performance.now();
    const read = ({ beta, gamma }: DeviceOrientationEvent) => {
      if (beta !== null && gamma !== null) reading = { beta, gamma };
    };
    const timer = setInterval(() => {
      const quietMs = performance.now() - sentAtMs;
      if (!reading && quietMs > SENSOR_WAIT_MS)
        this.#stop(window === top ? "tiltNoSensor" : "tiltDenied");
      if (!reading || (reading === sent && quietMs < REPEAT_MS)) return;
      // An iPad's `screen.orientation` counts from landscape, while its sensor does not.
      const angle = window.orientation ?? screen.orientation?.angle ?? 0;
      this.#send({ type: "tilt", on: true, ...reading, angle });
      sent = reading;
      sentAtMs = performance.now();
    }, SAMPLE_MS);
    addEventListener("deviceorientation", read, { signal });
    signal.addEventListener("abort", () => clearInterval(timer));
  }
}
