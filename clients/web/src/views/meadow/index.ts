/** The meadow view: a painted backdrop, and the scene's parts in WebGL in front of it. */

import type { CreateView, View, ViewSetup } from "../view";
import { Air } from "./air";
import { Backdrop } from "./backdrop/backdrop";
import { createFallback } from "./fallback";
import { frameParts } from "./framing";
import { type Context, openContext } from "./gl/context";
import { Renderer } from "./gl/renderer";
import { Lens } from "./lens";
import { Model } from "./model/model";
import { Rig } from "./model/rig";
import { LEVELS, QualityController } from "./quality";
import { placeParts } from "./scatter";

function createMeadow({ host, scene, inspect, repaint }: ViewSetup, context: Context): View {
  const rig = new Rig(placeParts(scene.parts), scene.rhythms);
  const air = new Air(scene.sky, new Lens(scene.camera ?? frameParts(rig.placed)));
  const backdrop = new Backdrop(host, air);
  const renderer = new Renderer(context, new Model(rig, air, scene.ground), backdrop, {
    fireflies: scene.cast.fireflies?.count ?? 0,
    orbits: inspect,
  });
  const controller = new QualityController(context.isSoftware);
  host.append(context.canvas);
  context.canvas.addEventListener("webglcontextrestored", () => {
    renderer.forget();
    repaint();
  });
  let level = controller.level;

  return {
    draw(moment, viewport, frameMs) {
      if (frameMs > 0) controller.record(frameMs);
      level = frameMs > 0 ? controller.level : 0;
      backdrop.show(viewport, moment.parallax);
      renderer.draw({ moment, viewport, lens: air.lens, quality: LEVELS[level] });
    },
    describe: () => ({
      renderer: context.isSoftware ? "software" : "gpu",
      quality: level,
      pixels: `${context.canvas.width} x ${context.canvas.height}`,
      triangles: renderer.triangleCount,
    }),
    dispose() {
      renderer.dispose();
      backdrop.dispose();
      context.canvas.remove();
    },
  };
}

export const createView: CreateView = (setup) => {
  const context = openContext();
  return context ? createMeadow(setup, context) : createFallback(setup.host, setup.scene);
};
