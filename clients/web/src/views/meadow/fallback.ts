/** The meadow without WebGL: the same sky and ridges, firs, a field of swaying grass and the fireflies,
 * in Canvas 2D. It stands in for any scene, and draws none of its parts. */

import type { Moment, View, ViewSetup } from "../../drawing/view";
import { dice } from "../../math/chance";
import { blend, css, type Rgb, rgb, WHITE } from "../../math/color";
import { parallaxShift, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { smooth, TURN_RAD } from "../../math/numbers";
import { lightOf } from "../../sky/light";
import { gustAt } from "../../world/formulas";
import { withNewestMarks } from "../../world/garden";
import { Actors } from "./actors/actors";
import { Backdrop } from "./backdrop/backdrop";
import { type Brush, brushFor, glow, wash } from "./backdrop/brush";
import { traceFir } from "./backdrop/ridges";
import { paintSprite } from "./model/sprites";
import { Air, INK } from "./space/air";
import { Projection, type Span, spanOf } from "./space/projection";
import { scaled } from "./space/vector";

const CAMERA = { position: [0, 2, 0], target: [0, 3.2, -20], fov: 40 } as const;
const ROWS = 9;
const FIR_SPACING = 70;
/** Of the breeze, in stage units in the nearest row. */
const WAVELENGTH = 1500;
const MOST_PIXEL_RATIO = 1.5;

interface Field {
  readonly air: Air;
  readonly green: Rgb;
  readonly span: Span;
  readonly phase: number;
}

/** A bank of grass. `nearness` is 1 for the bottom one. */
function paintRow(brush: Brush, field: Field, moment: Moment, nearness: number): void {
  const { air, span } = field;
  const shift = parallaxShift(moment.parallax, nearness);
  const foot = air.sunset.y + (STAGE_HEIGHT + 30 - air.sunset.y) * nearness + shift.y;
  const tallest = 14 + 170 * nearness;
  const spacing = 5 + 13 * nearness;
  const root = blend(blend(air.haze, field.green, nearness ** 0.35), INK, 0.75 * nearness ** 0.6);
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
    const lean = height * (roll(-0.25, 0.25) + 0.18 * (1 + wave) + 0.5 * gust);
    brush.moveTo(x - spacing / 2, foot + 1);
    brush.quadraticCurveTo(x - spacing / 2, foot - height / 2, x + lean, foot - height);
    brush.quadraticCurveTo(x + spacing / 3, foot - height / 2, x + spacing / 2, foot + 1);
  }
  brush.fill();
  brush.fillStyle = css(root);
  brush.fillRect(span.left, foot, span.right - span.left, STAGE_HEIGHT * (0.04 + 0.1 * nearness));
}

/** Firs to both sides, taller the further out they stand. */
function paintFirs(brush: Brush, { air, span }: Field): void {
  brush.fillStyle = wash(brush, air.sunset.y - 300, air.sunset.y + 30, [
    [0, css(blend(air.haze, INK, 0.8))],
    [1, css(blend(air.haze, INK, 0.45))],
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

export function createFallback({ surface, scene, repaint }: ViewSetup): View {
  const air = new Air(scene.sky, new Projection(CAMERA));
  const actors = new Actors(scene);
  const backdrop = new Backdrop(surface, air, 0, repaint);
  const { canvas } = surface.addLayer();
  return {
    draw(moment, viewport) {
      const span = spanOf(viewport);
      const pixels = viewport.height * Math.min(viewport.pixelRatio, MOST_PIXEL_RATIO);
      const brush = brushFor(canvas, span, pixels / STAGE_HEIGHT);
      const phase = moment.phases.breeze ?? Object.values(moment.phases)[0] ?? 0;
      const field = { air, green: rgb(scene.ground.patches), span, phase };
      backdrop.show(viewport, moment.parallax);
      paintFirs(brush, field);
      for (let row = 1; row <= ROWS; row++) paintRow(brush, field, moment, (row / ROWS) ** 2);
      const light = lightOf(moment, scene);
      const painting = {
        scene,
        moment: withNewestMarks(moment),
        projection: air.projection,
        light,
      };
      for (const sprite of actors.sprites(painting)) paintSprite(brush, sprite);
      for (const halo of actors.halos(painting)) {
        const { radius, color } = halo;
        glow(brush, halo, [radius, radius], color, halo.strength, 4);
        glow(brush, halo, [radius / 7, radius / 7], blend(color, WHITE, 0.6), halo.core);
      }
    },
    describe: () => ({ renderer: "canvas" }),
    dispose() {},
  };
}
