/** Opens WebGL 2 with the settings that suit what is behind it. */

import { WebGLRenderer } from "three";
import { type Canvas, createCanvas } from "../../../drawing/canvas";
import type { Surface } from "../../../drawing/surface";

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;
/** Of the backdrop, whose layers are made later. */
const IN_FRONT = 1;

export interface Context {
  readonly canvas: Canvas;
  readonly gl: WebGL2RenderingContext;
  readonly three: WebGLRenderer;
  readonly isSoftware: boolean;
}

/** A page may have only a few at a time, so it does not wait for the collector. */
export function closeContext(gl: WebGL2RenderingContext): void {
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** Multisampling can only be chosen before a context exists, so a throwaway one is asked first. */
function isSoftwareRenderer(): boolean {
  const gl = createCanvas().getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return true;
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  closeContext(gl);
  return SOFTWARE.test(name);
}

/** WebKitGTK, and Safari before 17, have it in a page but not in a worker. */
export function hasWebGl(): boolean {
  try {
    const gl = createCanvas().getContext("webgl2");
    if (gl) closeContext(gl);
    return gl !== null;
  } catch {
    return false; // an OffscreenCanvas throws at a kind of context that it does not know
  }
}

/** Gives nothing in a browser without WebGL 2. */
export function openContext(surface: Surface): Context | undefined {
  const isSoftware = isSoftwareRenderer();
  const layer = surface.addLayer(IN_FRONT);
  const { canvas } = layer;
  const settings = { antialias: !isSoftware, stencil: false };
  const gl = canvas.getContext("webgl2", settings) as WebGL2RenderingContext | null;
  layer.hidden = !gl;
  if (!gl) return undefined;
  const three = new WebGLRenderer({ canvas, context: gl });
  three.sortObjects = false;
  return { canvas, gl, three, isSoftware };
}
