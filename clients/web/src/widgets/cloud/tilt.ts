/** Sends the device's raw orientation while the tilt switch is on. The server does the rest. */

import type { Input } from "../../wire/input";

const SAMPLE_MS = 66;
/** The server forgets a viewer who is silent for 2 s, and a still phone reports nothing. */
const REPEAT_MS = 500;
const SENSOR_WAIT_MS = 2000;

const NEEDS_HTTPS = "Tilt needs a secure (https) address.";
const NO_SENSOR = "This device reports no tilt.";
const DENIED = "This page may not use the motion sensors.";

/** Safari gives no readings until this has been called inside a tap. */
interface Gated {
  requestPermission?(): Promise<string>;
}

export interface TiltListener {
  send(input: Input): void;
  /** The switch has moved; `reason` says why, if it fell back to off by itself. */
  switched(on: boolean, reason?: string): void;
}

/** Calls `found` if tilt is worth offering: on a touch screen, or once a sensor has reported. */
export function detectTilt(found: () => void, signal: AbortSignal): void {
  if (matchMedia("(any-pointer: coarse)").matches) {
    found();
  } else if (isSecureContext) {
    const check = (event: DeviceOrientationEvent) => event.beta !== null && found();
    addEventListener("deviceorientation", check, { once: true, signal });
  }
}

/** Why there can be no readings, if that can be known beforehand. */
async function obstacle(): Promise<string | undefined> {
  if (!isSecureContext) return NEEDS_HTTPS;
  const sensor = window.DeviceOrientationEvent as Gated | undefined;
  if (!sensor) return NO_SENSOR;
  const answer = await sensor.requestPermission?.().catch(() => "denied");
  return answer === "denied" ? DENIED : undefined;
}

export class Tilt {
  readonly #listener: TiltListener;
  #running?: AbortController;

  constructor(listener: TiltListener) {
    this.#listener = listener;
  }

  get on(): boolean {
    return this.#running !== undefined;
  }

  /** Must be called from inside a tap. */
  async start(): Promise<void> {
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#listener.switched(true);
    const reason = await obstacle();
    if (signal.aborted) return;
    if (reason) this.stop(reason);
    else this.#listen(signal);
  }

  stop(reason?: string): void {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = undefined;
    this.#listener.send({ type: "tilt", on: false });
    this.#listener.switched(false, reason);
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
      if (!reading && quietMs > SENSOR_WAIT_MS) this.stop(window === top ? NO_SENSOR : DENIED);
      if (!reading || (reading === sent && quietMs < REPEAT_MS)) return;
      const angle = screen.orientation?.angle ?? window.orientation ?? 0;
      this.#listener.send({ type: "tilt", on: true, ...reading, angle });
      sent = reading;
      sentAtMs = performance.now();
    }, SAMPLE_MS);
    addEventListener("deviceorientation", read, { signal });
    signal.addEventListener("abort", () => clearInterval(timer));
  }
}
