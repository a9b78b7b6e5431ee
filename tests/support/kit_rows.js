// The kit's prefabs, side by side in scenes, for the manual's picture of them.

/** A row's picture is this many times as wide as it is high. */
export const ROW_ASPECT = 4;
const FOV_DEG = 24;
/** The share of a row that its prefabs fill. */
const FILL = 0.95;

/** Each prefab has a width in metres, and perhaps keys that fit it into that. */
export const KIT_ROWS = [
  {
    hour: 9.5,
    prefabs: {
      broadleaf: 7,
      cherry: 7.4,
      willow: 7,
      pine: 3.6,
      shrub: 3.6,
      windmill: 6.4,
      fence: 7,
    },
  },
  { hour: 16, prefabs: { pond: 8.6, bridge: 7, bench: 2.8, signpost: 3, goal: 4 } },
  {
    hour: 10.5,
    prefabs: {
      flower_bed: 3,
      daisies: 1.8,
      lupins: 1.8,
      fern: 2,
      tuft: 1,
      reeds: 2,
      sedge: 1.6,
      bulrushes: 1.4,
      stones: 2.4,
    },
  },
  {
    hour: 18.25,
    prefabs: {
      festoon: 7,
      lantern: 2.4,
      hanging_lantern: 2.2,
      paper_lantern: 2.2,
      stone_lantern: 2,
      mushrooms: 2.2,
      glowcaps: 1.6,
    },
  },
];

const FITTED = {
  daisies: { scatter: { count: 40, area: [1.3, 1] } },
  lupins: { scatter: { area: [1.2, 1] } },
  sedge: { scatter: { ring: [0, 0.5] } },
  bulrushes: { scatter: { ring: [0, 0.5] } },
  goal: { rotation: [0, 1.2, 0] },
};

/** A row's scene, and where each name goes, as a share of the picture's width. */
export function layOutRow({ prefabs }) {
  const whole = Object.values(prefabs).reduce((all, width) => all + width) / FILL;
  const height = whole / ROW_ASPECT;
  const distance = height / 2 / Math.tan((FOV_DEG * Math.PI) / 360);
  let left = (whole * (1 - FILL)) / 2;
  const labels = Object.entries(prefabs).map(([name, width]) => {
    left += width;
    return { name, share: (left - width / 2) / whole };
  });
  const parts = labels.map(({ name, share }) => ({
    use: name,
    at: [(share - 0.5) * whole, 0],
    ...FITTED[name],
  }));
  const scatter = { count: 24_000, area: [1.4 * whole, 3 * height], bias: 0.2 };
  const grass = { use: "grass", at: [0, -0.5 * height], height: 0.16, scale: height / 7, scatter };
  const camera = {
    position: [0, 0.45 * height, distance],
    target: [0, 0.28 * height, 0],
    fov: FOV_DEG,
  };
  return { labels, scene: { camera, ground: { tufts: 0 }, parts: [grass, ...parts] } };
}
