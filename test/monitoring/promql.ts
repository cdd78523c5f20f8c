// What a PromQL expression takes from the metrics.
import { parser } from '@prometheus-io/lezer-promql';

function* descendantsOf(node, type) {
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name === type) yield child;
    yield* descendantsOf(child, type);
  }
}

const MATCHES = {
  '=': (value, wanted) => value === wanted,
  '!=': (value, wanted) => value !== wanted,
  '=~': (value, pattern) => new RegExp(`^(${pattern})$`).test(value),
};

/** Why these samples would not serve the query, whose results are to have the labels `shown`. */
export function faultsIn(query, shown, samples) {
  const root = parser.configure({ strict: true }).parse(query).topNode;
  const textOf = (node) => query.slice(node.from, node.to);
  const labelsIn = (node) => node?.getChildren('LabelName').map(textOf) ?? [];
  const aggregations = [...descendantsOf(root, 'AggregateExpr')].map((node) => ({
    node,
    by: labelsIn(node.getChild('AggregateModifier')?.getChild('GroupingLabels')),
  }));

  // What follows it gives no label to the result.
  const [unless] = descendantsOf(root, 'Unless');
  const selectors = [...descendantsOf(root, 'VectorSelector')];
  if (selectors.length === 0) return ['it selects nothing'];
  return selectors.flatMap((selector) => {
    const metric = textOf(selector.getChild('Identifier'));
    const series = samples.filter(({ name }) => name === metric).map(({ labels }) => labels);
    if (series.length === 0) return `there is no ${metric}`;
    const matchers = [...descendantsOf(selector, 'UnquotedLabelMatcher')].map((matcher) =>
      ['LabelName', 'MatchOp', 'StringLiteral'].map((part) => textOf(matcher.getChild(part))),
    );
    const around = aggregations.filter(({ node }) => node.from <= selector.from && selector.to <= node.to);
    const kept = selector.from < (unless?.from ?? Infinity) ? shown : [];
    const used = [...matchers.map(([label]) => label), ...around.flatMap(({ by }) => by), ...kept];
    const merging = around.filter(({ node }) => !textOf(node).startsWith('topk'));
    return [
      ...[...new Set(used)]
        .filter((label) => !series.some((labels) => label in labels))
        .map((label) => `${metric} has no label ${label}`),
      ...matchers
        .flatMap(([label, op, value]) =>
          JSON.parse(value)
            .split('|')
            .map((one) => [label, op, one]),
        )
        .filter(([label, op, value]) => !series.some((labels) => MATCHES[op](labels[label], value)))
        .map(([label, op, value]) => `${metric} has nothing with ${label}${op}"${value}"`),
      ...kept.filter((label) => merging.some(({ by }) => !by.includes(label))).map((label) => `it drops ${label}`),
    ];
  });
}
