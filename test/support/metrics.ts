/** What `/metrics` serves: each metric's type, and the samples. */
export async function scrape(api) {
  const { text } = await api.raw('GET', '/metrics');
  const types = Object.fromEntries([...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].map((match) => match.slice(1)));
  const samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, labels = '', value]) => ({
    name,
    labels: Object.fromEntries([...labels.matchAll(/(\w+)="([^"]*)"/g)].map((match) => match.slice(1))),
    value: Number(value),
  }));
  return { types, samples };
}

/** A metric's sum for each value of one label. */
export function sumsBy(label, metric, { samples }) {
  const sums = {};
  for (const { name, labels, value } of samples) {
    if (name === metric) sums[labels[label]] = (sums[labels[label]] ?? 0) + value;
  }
  return sums;
}
