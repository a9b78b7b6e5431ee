/** The 404 world: a lake at dusk, in cut paper, on one 2D canvas. */

import type { CreateView, Moment } from "../view";
import { Picture } from "./picture";
import type { Geography, LakeEvent } from "./state";
import { windOf } from "./wind";

export const createView: CreateView = ({ host, scene, geography, repaint }) => {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser gives no 2D canvas");
  canvas.style.cssText = "display: block; width: 100%; height: 100%";
  host.append(canvas);

  let picture: Picture | undefined;
  // A browser that is short of memory may blank every canvas, the cached sheets included.
  canvas.addEventListener("contextrestored", () => {
    picture = undefined;
    repaint();
  });

  return {
    draw({ state, events, time, phases, parallax }: Moment, viewport) {
      const width = Math.round(viewport.width * viewport.pixelRatio);
      const height = Math.round(viewport.height * viewport.pixelRatio);
      if (width < 1 || height < 1) return;
      if (!picture || canvas.width !== width || canvas.height !== height) {
        canvas.width = width;
        canvas.height = height;
        picture = new Picture(context, geography as Geography);
      }
      const wind = windOf(scene.rhythms.breeze, phases.breeze ?? 0, state.gusts);
      picture.paint({ state, events: events as LakeEvent[], time, wind }, viewport.left, parallax);
    },
    describe: () => ({ canvas: `${canvas.width} x ${canvas.height}` }),
    dispose() {
      picture = undefined;
      canvas.remove();
    },
  };
};
