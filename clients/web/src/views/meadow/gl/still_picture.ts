/** Keeps a slow machine's still picture in step with the light. A new one is drawn off the screen,
 * a slice in every few frames, and the old one dissolves into it. */

import type { WebGLRenderer } from "three";
import type { Moment } from "../../../drawing/view";
import { clamp } from "../../../math/numbers";
import { changeBetween, type Light, seasonsIn } from "../../../sky/light";
import type { Backdrop } from "../backdrop/backdrop";
import type { Model } from "../model/model";
import { CHOSEN_LAYERS } from "../model/pieces";
import type { Span } from "../space/projection";
import { type Layers, twinOf } from "./layers";
import { SlicedPicture } from "./sliced_picture";

/** A change of light that is worth a new picture, and one between two frames that cannot wait. */
const DUE_CHANGE = 4 / 255;
const JUMP = 0.08;
const FRAMES_A_SLICE = 4;
/** The dissolve takes a step for each such change, up to a limit. */
const CHANGE_A_STEP = 2.5 / 255;
const MOST_STEPS = 8;
const HURRIED_STEPS = 3;
const SLICES_A_STEP = 3;

export class StillPicture {
  private readonly sliced: SlicedPicture;
  private twins: Layers["ground"][] = [];
  private job?: Generator<void, void>;
  private frames = 0;
  /** The light that it shows or is dissolving into, and the moment that its plants stand at. */
  private shown?: { readonly light: Light; readonly moment: Moment };
  private lastLight?: Light;
  private isOutdated = false;
  private isHurried = false;

  /** `prepare` sets the uniforms for the still pass. */
  constructor(
    three: WebGLRenderer,
    private readonly model: Model,
    private readonly layers: Layers,
    private readonly backdrop: Backdrop,
    private readonly prepare: (moment: Moment, light: Light, reach: Span) => void,
  ) {
    this.sliced = new SlicedPicture(three);
  }

  /** Whether the light has jumped since the last call, so that it must be painted at once. */
  hasJumped(light: Light): boolean {
    const { lastLight = light } = this;
    this.lastLight = light;
    return changeBetween(light, lastLight) > JUMP;
  }

  /** It has just been painted all at once. */
  notePainted(moment: Moment, light: Light): void {
    this.shown = { moment, light };
    this.job = undefined;
    this.isOutdated = false;
    this.dropTwins();
  }

  /** Something else than the sky has changed it. Somebody is waiting to see that, so it hurries. */
  outdate(): void {
    this.isOutdated = true;
    this.job = undefined;
  }

  /** Does one frame's share of the work. It may leave the uniforms as the still pass has them. */
  follow(moment: Moment, light: Light, reach: Span): void {
    const { shown } = this;
    if (!shown || (!this.isHurried && ++this.frames % FRAMES_A_SLICE !== 0)) return;
    if (!this.job && (this.isOutdated || changeBetween(light, shown.light) >= DUE_CHANGE)) {
      this.isHurried = this.isOutdated;
      this.isOutdated = false;
      const { clock, phases } = shown.moment;
      this.job = this.repaint({ ...moment, clock, phases }, shown.light, light, reach);
    }
    if (this.job?.next().done) this.job = undefined;
  }

  dispose(): void {
    this.dropTwins();
    this.sliced.dispose();
  }

  private dropTwins(): void {
    for (const { geometry } of this.twins) {
      geometry.attributes = {}; // they are the layers' own
      geometry.dispose();
    }
    this.twins = [];
  }

  private *repaint(moment: Moment, from: Light, to: Light, reach: Span): Generator<void, void> {
    const { layers, backdrop, model } = this;
    const seasons = seasonsIn(to);
    if (`${seasons}` !== `${seasonsIn(from)}`) this.dropTwins();
    if (this.twins.length === 0) {
      const choice = { pass: "still", grass: 1, span: reach, seasons } as const;
      this.twins = CHOSEN_LAYERS.map((layer) => twinOf(layers, layer, model.pieces, choice));
      yield;
    }
    const [solids, ...strokes] = this.twins;
    const meshes = [solids, layers.ground, layers.tufts, layers.shadows, ...strokes];
    const prepare = () => this.prepare(moment, to, reach);
    const picture = yield* this.sliced.draw(meshes, backdrop.stillSize, prepare);
    this.shown = { moment, light: to };
    const needed = Math.ceil(changeBetween(from, to) / CHANGE_A_STEP);
    const steps = clamp(needed, this.isHurried ? HURRIED_STEPS : 1, MOST_STEPS);
    for (let left = steps; left > 0; left--) {
      if (left > 1) backdrop.blendStill(picture, 1 / left);
      else backdrop.keepStill(picture);
      for (let slice = 0; slice < (this.isHurried ? 1 : SLICES_A_STEP); slice++) yield;
    }
  }
}
