/** Lets this viewer play with a scene's objects, and shows its cues' bursts. */

import type { Local, Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import type { Point } from "../../math/coordinates";
import type { Showing } from "../../stage/view_loader";
import type { Drag, Gesture, Subject, WidgetHost } from "../../stage/widget";
import { add, setText } from "../../ui/dom";
import { STEPS_PER_SECOND } from "../../wire/message";
import type { ObjectState } from "../../world/generated";
import { Bursts } from "./bursts";
import { Hand } from "./hand";
import { drawnPlace, Handles } from "./handles";
import { centreOf, type ObjectStates, type Target, Targets } from "./targets";

export class Objects {
  seenStep?: number;
  readonly #host: WidgetHost;
  readonly #layer: HTMLElement;
  readonly #follow: () => void;
  readonly #handles: Handles;
  readonly #bursts: Bursts;
  readonly #news: HTMLElement;
  #shown?: { readonly showing: Showing; readonly targets: Targets };
  #still = false;
  #hand?: Hand;
  /** The object that this viewer last moved or tabbed to. */
  #subjectId = "";
  /** As they were last drawn. */
  #states: ObjectStates = {};
  /** For a still picture: toggles as they are, and bodies where they last lay at rest. */
  #settled: ObjectStates = {};
  #lastFrame: Pick<Epoch["state"], "objects" | "values"> = {};
  /** The time of the last picture whose cues have been shown. */
  #cuedS?: number;

  /** `follow` makes a narrow window pan after the `subject`. */
  constructor(host: WidgetHost, layer: HTMLElement, follow: () => void) {
    this.#host = host;
    this.#layer = layer;
    this.#follow = follow;
    this.#handles = new Handles(host, layer, (id) => this.#turnTo(id));
    this.#bursts = new Bursts(layer, host.mapping);
    this.#news = add(layer, "div", "object-news", { "aria-live": "polite" });
    for (const type of ["pointermove", "pointerdown", "pointerleave"] as const) {
      host.stage.addEventListener(type, (event) => this.#point(event));
    }
  }

  get subject(): Subject | undefined {
    const target = this.#shown?.targets.all.get(this.#subjectId);
    return target && { x: target.x, halfWidth: target.half.x, held: this.#hand?.holds ?? false };
  }

  load(showing: Showing): void {
    const { scene, epoch } = showing;
    this.#shown = { showing, targets: new Targets(scene, epoch.hello.geography) };
    this.#states = this.#settled = epoch.state.objects ?? {};
    this.#lastFrame = epoch.state;
    this.#hand = this.#cuedS = undefined;
    this.configure();
  }

  configure(): void {
    this.#handles.load(this.#shown?.targets);
  }

  run(still: boolean): void {
    if (still && !this.#still) this.#host.repaint();
    this.#still = still;
    this.#cuedS = undefined;
  }

  receive(epoch: Epoch): void {
    if (epoch !== this.#shown?.showing.epoch) return;
    const { objects = {}, values = {} } = epoch.state;
    const before = this.#lastFrame;
    const settle = ([id, now]: [string, Partial<ObjectState>]) => {
      const rests = !now.holder && String(centreOf(now)) === String(centreOf(before.objects?.[id]));
      return [id, rests ? now : { ...this.#settled[id], on: now.on }];
    };
    const settled = Object.fromEntries(Object.entries(objects).map(settle));
    const changed = Object.entries(values).filter(([name, now]) => now !== before.values?.[name]);
    const isStale = () =>
      changed.length > 0 || JSON.stringify(settled) !== JSON.stringify(this.#settled);
    if (this.#still && isStale()) this.#host.repaint();
    this.#settled = settled;
    this.#lastFrame = epoch.state;
    // Only to someone who is playing: an owner may change a value many times a second.
    if (changed.length > 0 && this.#layer.matches(":focus-within")) {
      setText(
        this.#news,
        changed.map(([name, now]) => `${name.replace(/[_-]/g, " ")}: ${now}`).join(", "),
      );
    }
  }

  tell(moment: Moment): Local {
    const played = this.#still ? this.#settled : (moment.state.objects ?? {});
    const hand = this.#hand;
    let own: ObjectStates = {};
    if (hand) {
      const [x, y, z] = hand.placeAt(moment, centreOf(played[hand.id]), this.#still);
      const holder = this.#shown?.showing.epoch.hello.viewer;
      own = { [hand.id]: { ...played[hand.id], x, y, z, ...(hand.holds && { holder }) } };
      if (!hand.matters) this.#hand = undefined;
    }
    this.#states = { ...played, ...own };
    return this.#still
      ? { objects: this.#states, values: this.#lastFrame.values }
      : { objects: own };
  }

  draw(moment: Moment, frameMs: number): void {
    if (!this.#shown) return;
    const { targets } = this.#shown;
    this.seenStep = frameMs > 0 ? Math.round(moment.time * STEPS_PER_SECOND) : undefined;
    if (frameMs > 0) this.#startBursts(moment); // before a cue's reset has moved its body
    targets.follow(this.#states);
    this.#handles.draw(targets, this.#states, this.#hand?.holds ? this.#hand.id : undefined);
    this.#bursts.draw(frameMs);
  }

  hitTest(point: Point): Gesture | undefined {
    const target = this.#shown?.targets.pressedAt(point);
    if (!target) return undefined;
    if (target.part.body) return this.#dragOf(target);
    return { kind: "tap", tapped: () => this.#still || this.#handles.ripple(target.id) };
  }

  describe(): object {
    return {
      objects: this.#states,
      heldObject: this.subject?.held ? this.#subjectId : null,
      bursts: this.#bursts.count,
    };
  }

  clear(): void {
    this.#shown = this.#hand = undefined;
    this.configure();
    this.#bursts.draw(0);
  }

  #turnTo(id: string): void {
    this.#subjectId = id;
    this.#follow();
  }

  #dragOf(target: Target): Drag {
    const moved = () => this.#still && this.#host.repaint();
    return {
      kind: "drag",
      start: (sample) => {
        const { showing, targets } = this.#shown ?? {};
        if (!showing || !targets?.projection || !this.#host.isLive()) return;
        this.#hand = new Hand(target, sample, targets.projection, showing.epoch);
        this.#subjectId = target.id;
      },
      move: (samples) => {
        this.#hand?.move(samples);
        moved();
      },
      end: (atMs, completed) => {
        this.#hand?.release(atMs, completed);
        this.#turnTo(target.id);
        moved();
      },
    };
  }

  #point({ type, clientX, clientY }: PointerEvent): void {
    const { stage, mapping } = this.#host;
    const box = stage.getBoundingClientRect();
    const place = {
      x: (clientX - box.left) / box.width - 0.5,
      y: (clientY - box.top) / box.height - 0.5,
    };
    this.#handles.point(type === "pointerleave" ? undefined : mapping.toStage(place));
    if (this.#still && this.#shown) this.#handles.draw(this.#shown.targets, this.#states);
  }

  #startBursts({ events, time, parallax }: Moment): void {
    const sinceS = this.#cuedS ?? time;
    this.#cuedS = time;
    for (const event of events) {
      if (event.kind !== "cue" || event.time <= sinceS || !this.#shown) continue;
      const { showing, targets } = this.#shown;
      showing.scene.cues?.[event.name].forEach(({ burst, at = "" }, index) => {
        const target = targets.all.get(at);
        const seed = Math.round(event.time * STEPS_PER_SECOND) * 32 + index;
        if (burst) this.#bursts.start(burst, seed, target && drawnPlace(target, targets, parallax));
      });
    }
  }
}
