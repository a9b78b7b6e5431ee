/** Opens WebGL 2 with the settings that suit what is behind it. */

import { createLayer } from "../backdrop/brush";

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

export interface Context {
  readonly canvas: HTMLCanvasElement;
  readonly gl: WebGL2RenderingContext;
  readonly isSoftware: boolean;
}

/** A page may have only a few at a time, so it does not wait for the collector. */
export function closeContext(gl: WebGL2RenderingContext): void {
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** Multisampling can only be chosen before a context exists, so a throwaway one is asked first. */
function isSoftwareRenderer(): boolean {
  const gl = createLayer().getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return true;
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  closeContext(gl);
  return SOFTWARE.test(name);
}

/** Gives nothing in a browser without WebGL 2. */
export function openContext(): Context | undefined {
  const isSoftware = isSoftwareRenderer();
  const canvas = createLayer();
  const gl = canvas.getContext("webgl2", { antialias: !isSoftware, stencil: false });
  return gl ? { canvas, gl, isSoftware } : undefined;
}
