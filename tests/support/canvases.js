// Counts the memory of the canvases that a page makes on its own thread.

/** Runs in the page, before its scripts. `canvasBytes()` then counts each canvas that was drawn on. */
export function watchCanvases() {
  const canvases = new Set();
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (...given) {
      canvases.add(this);
      return getContext.apply(this, given);
    };
  }
  window.canvasBytes = () =>
    [...canvases].reduce((all, { width, height }) => all + 4 * width * height, 0);
}
