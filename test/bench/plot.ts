// The series of a run as small charts, side by side, in SVG.
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 220, 48, 22, 52, 38];
const COLOURS = ['#2563eb', '#d97706'];

/** The least round number that is no less. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find((factor) => factor * power >= value);
}

/** Each point is an object. Its first field is across, and each of the others is a line. */
function chartOf([title, points], place) {
  const [across, ...lines] = Object.keys(points[0]);
  const mostOf = (fields) => roundUp(Math.max(...points.flatMap((point) => fields.map((field) => point[field]))));
  const [mostX, mostY] = [mostOf([across]), mostOf(lines)];
  const x = (value) => Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * value) / mostX);
  const y = (value) => Math.round(HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * value) / mostY);
  const label = (left, top, words, attributes) =>
    `<text x="${left}" y="${top}" ${attributes}>${words.toLocaleString('en')}</text>`;
  const parts = [
    label(LEFT, 18, title, 'font-weight="bold"'),
    label(x(mostX / 2), HEIGHT - 6, across, 'text-anchor="middle"'),
    ...[0, 0.5, 1].flatMap((part) => [
      `<path d="M${x(0)} ${y(part * mostY)}H${x(mostX)}" stroke="#ddd"/>`,
      label(LEFT - 6, y(part * mostY) + 4, part * mostY, 'text-anchor="end"'),
      label(x(part * mostX), y(0) + 16, part * mostX, 'text-anchor="middle"'),
    ]),
    ...lines.flatMap((line, index) => [
      label(LEFT + index * 110, 36, line, `fill="${COLOURS[index]}"`),
      `<polyline points="${points.map((point) => `${x(point[across])},${y(point[line])}`).join(' ')}" fill="none" stroke="${COLOURS[index]}" stroke-width="2"/>`,
    ]),
  ];
  return `<g transform="translate(${place * WIDTH})">\n${parts.join('\n')}\n</g>`;
}

export function plotOf(series) {
  const charts = Object.entries(series).map(chartOf);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${charts.length * WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12" fill="#333">
<rect width="100%" height="100%" fill="#fff"/>
${charts.join('\n')}
</svg>
`;
}
