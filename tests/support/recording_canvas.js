// A canvas for Node that paints nothing, and lists what it is asked to paint, and where.

const NOTHING = () => {};
const IDENTITY = [1, 0, 0, 1, 0, 0];

/** Whatever is called on it is accepted. */
function inert(own = {}) {
  return new Proxy(own, { get: (_, key) => (key in own ? own[key] : () => inert()) });
}

function contextFor(canvas) {
  let now = { matrix: IDENTITY, globalAlpha: 1 };
  let points = [];
  const saved = [];
  const transform = (A, B, C, D, E, F) => {
    const [a, b, c, d, e, f] = now.matrix;
    const [x, y] = [a * E + c * F + e, b * E + d * F + f];
    now.matrix = [a * A + c * B, b * A + d * B, a * C + c * D, b * C + d * D, x, y];
  };
  const placed = (x, y) => {
    const [a, b, c, d, e, f] = now.matrix;
    return { x: a * x + c * y + e, y: b * x + d * y + f };
  };
  const addPoint = (x, y) => points.push(placed(x, y));
  const mark = (style, more) =>
    canvas.marks.push({ style, opacity: now.globalAlpha, at: placed(0, 0), ...more });
  const shape = (style, path) => mark(style, path ? { data: path.data, points: [] } : { points });
  const gradient = () => {
    const stops = [];
    return Object.defineProperty(stops, "addColorStop", { value: (_, color) => stops.push(color) });
  };
  const methods = {
    canvas,
    save: () => saved.push({ ...now }),
    restore() {
      now = saved.pop();
    },
    transform,
    translate: (x, y) => transform(1, 0, 0, 1, x, y),
    scale: (x, y) => transform(x, 0, 0, y, 0, 0),
    rotate: (by) => transform(Math.cos(by), Math.sin(by), -Math.sin(by), Math.cos(by), 0, 0),
    setTransform: (...matrix) => Object.assign(now, { matrix }),
    resetTransform: () => Object.assign(now, { matrix: IDENTITY }),
    getTransform: () => ({ e: now.matrix[4], f: now.matrix[5] }),
    beginPath() {
      points = [];
    },
    moveTo: addPoint,
    lineTo: addPoint,
    arc: addPoint,
    ellipse: addPoint,
    createLinearGradient: gradient,
    createRadialGradient: gradient,
    fill: (path) => shape(now.fillStyle, path),
    stroke: (path) => shape(now.strokeStyle, path),
    fillText: (text) => mark(now.fillStyle, { text, points: [] }),
  };
  return new Proxy(methods, {
    get: (_, key) => methods[key] ?? now[key] ?? NOTHING,
    set: (_, key, value) => Reflect.set(now, key, value),
  });
}

/** Each of its `marks` has a `style`, an `opacity`, its origin `at`, and `points`, `data` or `text`. */
export class RecordingCanvas extends EventTarget {
  /** Every one that has been made. */
  static all = [];
  marks = [];
  #context = contextFor(this);

  constructor(width = 1, height = 1) {
    super();
    Object.assign(this, { width, height });
    RecordingCanvas.all.push(this);
  }

  getContext() {
    return this.#context;
  }
}

/** Gives this process what drawing code expects of a browser. */
export function installRecordingCanvas() {
  Object.assign(globalThis, {
    OffscreenCanvas: RecordingCanvas,
    Path2D: new Proxy(Object, { construct: (_, [data]) => inert({ data }) }),
    DOMMatrix: new Proxy(Object, { construct: () => inert() }),
    ImageData: class {
      data = new Uint8ClampedArray(4);
    },
  });
}
