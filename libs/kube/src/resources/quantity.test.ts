import fc from 'fast-check';
import { expect, test } from 'vitest';
import { podRequests } from './pod-requests.ts';
import { addQuantities, formatAmounts, formatQuantity, parseQuantity, UNIT } from './quantity.ts';

test.each([
  ['0.1', UNIT / 10n],
  ['100m', UNIT / 10n],
  ['.5', UNIT / 2n],
  [2, 2n * UNIT],
  ['1.5Gi', 3n * 2n ** 29n * UNIT],
  ['8Ei', 2n ** 63n * UNIT],
  ['1E', 10n ** 18n * UNIT],
  ['1e3', 1000n * UNIT],
  ['-2k', -2000n * UNIT],
  ['0.1n', 1n],
])('%s is exact', (quantity, amount) => {
  expect(parseQuantity(quantity)).toBe(amount);
});

test.each(['', '.', 'm', '1 Gi', '1GB', '1K', '1e999999', 'NaN'])('"%s" is no quantity', (text) => {
  expect(() => parseQuantity(text)).toThrow('is not a quantity');
});

test('formatting loses nothing', () => {
  fc.assert(
    fc.property(
      fc.bigInt(0n, 2n ** 60n),
      fc.constantFrom(1n, UNIT, 1024n * UNIT),
      fc.constantFrom('cpu', 'memory'),
      (count, step, resource) => {
        expect(parseQuantity(formatQuantity(count * step, resource))).toBe(count * step);
      },
    ),
    { seed: 1 },
  );
});

const cpu = (amount, extra) => ({ resources: { requests: { cpu: amount } }, ...extra });
const sidecar = (amount) => cpu(amount, { restartPolicy: 'Always' });

test.each([
  ['containers add up', { containers: [cpu('100m'), cpu('0.2')] }, { cpu: '300m' }],
  [
    'a limit stands in',
    { containers: [{ resources: { requests: { cpu: 1 }, limits: { cpu: 2, memory: '1024Mi' } } }] },
    { cpu: '1', memory: '1Gi' },
  ],
  ['the largest init container counts alone', { containers: [cpu(1)], initContainers: [cpu(3), cpu(2)] }, { cpu: '3' }],
  ['a sidecar runs beside the containers', { containers: [cpu(2)], initContainers: [sidecar(1)] }, { cpu: '3' }],
  [
    'and beside later init containers only',
    { containers: [cpu(1)], initContainers: [cpu(4), sidecar(2), cpu(3)] },
    { cpu: '5' },
  ],
  [
    "the pod's own request wins, and overhead is added",
    { containers: [cpu(1)], ...cpu(4), overhead: { cpu: '250m' } },
    { cpu: '4250m' },
  ],
  ['zero is left out', { containers: [cpu(0)] }, {}],
])('pod requests: %s', (_, podSpec, expected) => {
  expect(formatAmounts(podRequests(podSpec))).toEqual(expected);
});

test.each([
  [['1024Mi'], '1Gi'],
  [['1.5Gi'], '1536Mi'],
  [['0.5Ki'], '512'],
  [['0.1'], '100m'],
  [['1000'], '1k'],
  [['1500M'], '1500M'],
  [['12e6'], '12e6'],
  [['0', '1Gi', '1G'], '2073741824'],
  [['-1', '250m'], '-750m'],
  [[], '0'],
])('the canonical sum of %j is %s', (quantities, expected) => {
  expect(addQuantities(...quantities)).toBe(expected);
});
