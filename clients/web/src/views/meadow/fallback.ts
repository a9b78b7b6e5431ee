/** The meadow without WebGL: the same sky, ridges and weather, firs, a field of swaying grass and the
 * fireflies, in Canvas 2D. It stands in for any scene, and draws none of its parts. */

import type { Moment, View, ViewSetup } from "../../drawing/view";
import { dice } from "../../math/chance";
import { blend, css, product, type Rgb, rgb, WHITE } from "../../math/color";
import { parallaxShift, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { smooth, TURN_RAD } from "../../math/numbers";
import { paintDabs } from "../../sky/dabs";
import { fallingAt } from "../../sky/falling";
import { hasSky, type Light, lightningAt, lightOf } from "../../sky/light";
import { gustAt } from "../../world/formulas";
import { withNewestMarks } from "../../world/garden";
import { Actors } from "./actors/actors";
import { Backdrop } from "./backdrop/backdrop";
import { type Brush, brushFor, glow, wash } from "./backdrop/brush";
import { Lightning } from "./backdrop/lightning";
import { traceFir } from "./backdrop/ridges";
import { paintSprite } from "./model/sprites";
import { colorByDay, turnOf } from "./nature/materials";
import { Air, INK } from "./space/air";
import { Projection, type Span, spanOf } from "./space/projection";
import { scaled, sum } from "./space/vector";

const CAMERA = { position: [0, 2, 0], target: [0, 3.2, -20], fov: 40 } as const;
const ROWS = 9;
const FIR_SPACING = 70;
/** Of the breeze, in stage units in the nearest row. */
const WAVELENGTH = 1500;
const MOST_PIXEL_RATIO = 1.5;

interface Field {
  readonly air: Air;
  readonly light: Light;
  readonly green: Rgb;
  /** The deepest shade. */
  readonly ink: Rgb;
  readonly span: Span;
  readonly phase: number;
}

/** The colour of grass that has this colour at dusk. */
function grassUnder(light: Light, color: Rgb): Rgb {
  const byDay = product(colorByDay(color, "grass"), sum(light.skylight, light.sunlight));
  const lit = sum(product(color, light.afterglow), byDay);
  const [red, green, blue, own] = turnOf("grass", light);
  const turned = sum(scaled(lit, own), scaled([red, green, blue], 0.85 * lit[1]));
  return blend(turned, product(light.tint, [0.56, 0.6, 0.68]), 0.9 * light.snow);
}

/** A bank of grass. `nearness` is 1 for the bottom one. */
function paintRow(brush: Brush, field: Field, moment: Moment, nearness: number): void {
  const { air, span } = field;
  const shift = parallaxShift(moment.parallax, nearness);
  const foot = air.sunset.y + (STAGE_HEIGHT + 30 - air.sunset.y) * nearness + shift.y;
  const tallest = 14 + 170 * nearness;
  const spacing = 5 + 13 * nearness;
  const root = blend(
    blend(air.haze, field.green, nearness ** 0.35),
    field.ink,
    0.75 * nearness ** 0.6,
  );
  const tip = blend(air.haze, scaled(field.green, 1.5), 0.45 + 0.5 * nearness);
  brush.fillStyle = wash(brush, foot - tallest, foot, [
    [0, css(blend(tip, air.afterglow, 0.35))],
    [0.45, css(blend(root, tip, 0.55))],
    [1, css(root)],
  ]);
  brush.beginPath();
  for (
    let blade = Math.floor(span.left / spacing) - 12;
    blade < span.right / spacing + 6;
    blade++
  ) {
    const roll = dice(blade + Math.round(1e6 * nearness));
    const x = (blade + roll()) * spacing + shift.x;
    const height = tallest * roll(0.35, 1);
    const wave = Math.sin(field.phase - (TURN_RAD * x) / WAVELENGTH + 5 * nearness);
    const gust = moment.state.gusts.reduce(
      (all, each) => all + gustAt(each, x, foot) * Math.cos(each.heading),
      0,
    );
    const lean = height * (roll(-0.25, 0.25) + 0.18 * field.light.lean * (1 + wave) + 0.5 * gust);
    brush.moveTo(x - spacing / 2, foot + 1);
    brush.quadraticCurveTo(x - spacing / 2, foot - height / 2, x + lean, foot - height);
    brush.quadraticCurveTo(x + spacing / 3, foot - height / 2, x + spacing / 2, foot + 1);
  }
  brush.fill();
  brush.fillStyle = css(root);
  brush.fillRect(span.left, foot, span.right - span.left, STAGE_HEIGHT * (0.04 + 0.1 * nearness));
}

/** Firs to both sides, taller the further out they stand. */
function paintFirs(brush: Brush, { air, span, ink }: Field): void {
  brush.fillStyle = wash(brush, air.sunset.y - 300, air.sunset.y + 30, [
    [0, css(blend(air.haze, ink, 0.8 - 0.6 * air.murk))],
    [1, css(blend(air.haze, ink, 0.45 - 0.35 * air.murk))],
  ]);
  for (
    let fir = Math.floor(span.left / FIR_SPACING) - 1;
    fir < span.right / FIR_SPACING + 1;
    fir++
  ) {
    const roll = dice(fir);
    const x = (fir + roll()) * FIR_SPACING;
    const height = 380 * smooth(150, 850, Math.abs(x - STAGE_WIDTH / 2)) * roll(0.45, 1);
    brush.beginPath();
    traceFir(brush, x, air.sunset.y + 20, height);
    brush.fill();
  }
}

export function createFallback({ surface, scene, inspect, repaint }: ViewSetup): View {
  const lives = inspect || hasSky(scene);
  const dusk = new Air(scene.sky, new Projection(CAMERA));
  const actors = new Actors(scene);
  const backdrop = new Backdrop(surface, dusk, 0, repaint, lives);
  const { canvas } = surface.addLayer();
  const lightning = lives ? new Lightning(surface) : undefined;
  return {
    draw(moment, viewport, frameMs) {
      const { clock } = moment;
      const light = lightOf(moment, scene);
      const air = dusk.under(light);
      const painting = {
        scene,
        moment: withNewestMarks(moment),
        projection: air.projection,
        light,
      };
      const span = spanOf(viewport);
      const pixels = viewport.height * Math.min(viewport.pixelRatio, MOST_PIXEL_RATIO);
      const brush = brushFor(canvas, span, pixels / STAGE_HEIGHT);
      const phase = moment.phases.breeze ?? Object.values(moment.phases)[0] ?? 0;
      const green = grassUnder(light, rgb(scene.ground.patches));
      const ink = blend(blend(INK, [0.06, 0.26, 0.22], light.day), air.haze, 0.5 * light.snow);
      const field = { air, light, green, ink, span, phase };
      backdrop.show(viewport, moment.parallax, {
        light: lives ? light : undefined,
        clock,
        isStill: frameMs === 0,
      });
      lightning?.show(frameMs > 0 ? lightningAt(light, clock) : 0);
      paintFirs(brush, field);
      for (let row = 1; row <= ROWS; row++) paintRow(brush, field, moment, (row / ROWS) ** 2);
      for (const sprite of actors.sprites(painting)) paintSprite(brush, sprite);
      for (const halo of actors.halos(painting)) {
        const { radius, color } = halo;
        glow(brush, halo, [radius, radius], color, halo.strength, 4);
        glow(brush, halo, [radius / 7, radius / 7], blend(color, WHITE, 0.6), halo.core);
      }
      paintDabs(brush, [...actors.dabs(painting), ...fallingAt(light, clock, phase, span)]);
    },
    describe: () => ({ renderer: "canvas" }),
    dispose() {},
  };
}
