// Bar charts, one under another, as an SVG with its own background so that it suits any theme.

import { MEADOW } from "./servers.js";

const WIDTH = 720;
const MARGIN = 24;
const NAME_WIDTH = 130;
const VALUE_WIDTH = 56;
const ROW = 26;
const BAR = 18;
const [PAPER, INK, OURS, THEIRS] = ["#fbf8f1", "#26262e", "#d99a2b", "#9aa3b8"];

function text(x, y, words, style = "") {
  return `<text x="${x}" y="${y + BAR - 4}" ${style}>${words}</text>`;
}

function drawChart({ title, bars }, top) {
  const left = MARGIN + NAME_WIDTH;
  const scale = (WIDTH - left - VALUE_WIDTH - MARGIN) / Math.max(...bars.map(([, value]) => value));
  const rows = [...bars].sort(([, a], [, b]) => a - b);
  const shapes = rows.flatMap(([name, value, label], row) => {
    const y = top + (row + 1) * ROW;
    const width = Math.max(Math.round(value * scale), 1);
    const [fill, weight] = name === MEADOW ? [OURS, 'font-weight="600"'] : [THEIRS, ""];
    return [
      text(left - 10, y, name, `text-anchor="end" ${weight}`),
      `<rect x="${left}" y="${y}" width="${width}" height="${BAR}" rx="3" fill="${fill}"/>`,
      text(left + width + 8, y, label, weight),
    ];
  });
  return [text(MARGIN, top, title, 'font-size="15" font-weight="600"'), ...shapes];
}

/** Each chart is `{title, bars}`, and each bar `[name, value, label]`. */
export function drawCharts(charts) {
  let top = MARGIN;
  const shapes = charts.flatMap((chart) => {
    const drawn = drawChart(chart, top);
    top += (chart.bars.length + 1) * ROW + MARGIN;
    return drawn;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${top}"
     font-family="system-ui, sans-serif" font-size="13" fill="${INK}">
<title>Meadow beside its peers: shorter is better</title>
<rect width="${WIDTH}" height="${top}" rx="8" fill="${PAPER}"/>
${shapes.join("\n")}
</svg>
`;
}
