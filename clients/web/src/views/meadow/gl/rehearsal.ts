/** Has the shaders compiled while the model is being built, in the browser's other process. A software
 * renderer makes machine code only at a program's first draw, so each draws a triangle of no size. */

import { Camera, Scene, type WebGLRenderer, WebGLRenderTarget } from "three";
import { BLACK } from "../../../math/color";
import { unlitShade } from "../model/lighting";
import { LAYERS, Mesh } from "../model/mesh";
import { STILL } from "../model/terrain";
import { createLayers, type Layers } from "./layers";

export class Rehearsal {
  private readonly layers: Layers;
  private readonly scene = new Scene();
  private readonly camera = new Camera();

  /** It does not wait for the compiler. The renderer will find the programs in three.js's cache. */
  constructor(
    private readonly three: WebGLRenderer,
    kind: { readonly lives: boolean; readonly orbits: boolean },
  ) {
    const mesh = new Mesh(3);
    const vertex = { position: BLACK, shade: unlitShade(BLACK), sheen: 0, cover: 0 };
    const corners = [0, 1, 2].map(() => mesh.add(STILL, vertex));
    for (const layer of LAYERS) mesh.triangles[layer].push(...corners);
    this.layers = createLayers({ ...kind, mesh, foliageOnlyLeans: true }, {}, []);
    for (const { geometry } of Object.values(this.layers)) geometry.setIndex(null);
    this.scene.add(...Object.values(this.layers));
    three.compile(this.scene, this.camera);
    three.getContext().flush();
  }

  /** This waits for the compiler, so it comes after some other work. */
  draw(hasPond: boolean): void {
    const { three, layers } = this;
    // Not the canvas: a worker hands that to the page once it has changed, and would wait for it.
    const target = new WebGLRenderTarget(1, 1);
    three.setRenderTarget(target);
    // All questions come first, since an answer waits for every draw that is before it.
    for (const program of three.info.programs ?? []) program.getUniforms();
    layers.water.visible = hasPond;
    three.render(this.scene, this.camera);
    three.setRenderTarget(null);
    target.dispose();
    for (const { geometry } of Object.values(layers)) geometry.dispose();
    three.getContext().flush();
  }
}
