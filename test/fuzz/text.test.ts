// The small languages in queries, annotations and flags.
import { parseDuration } from '@flotilla/base';
import { parseMaxCapacity } from '@flotilla/kinds/cluster';
import {
  formatLabelSelector,
  matchesFields,
  nameSelector,
  parseFieldSelector,
  parseLabelSelector,
} from '@flotilla/kube';
import { addQuantities, parseQuantity } from '@flotilla/kube/resources';
import fc from 'fast-check';
import { expect } from 'vitest';
import { formatPath, matchesPath } from '../../libs/delivery/src/ownership/field-path.ts';
import { checkCopySettings } from '../../libs/kinds/src/placement/copy-settings.ts';
import { filledText } from '../../libs/kinds/src/template/variables.ts';
import { continueToken, parseContinueToken } from '../../libs/kube-server/src/continue-token.ts';
import { parseRoute } from '../../libs/kube-server/src/route.ts';
import { locate } from '../../libs/store/src/redis/location.ts';
import { formatCursor, parseCursor } from '../../services/api/src/fleet-view/position.ts';
import { overriddenImage } from '../../services/binding/src/overrides/image.ts';
import { fuzz, holds } from './fuzz.ts';
import { bytesLike, textLike } from './inputs.ts';

fuzz('label selector: is written as it was read', {
  ...textLike(['a=b,c!=d', 'example.com/tier in (a, b),!c', 'a notin (),b', 'n>1, m < 20'], ' in ', '=='),
  parse: parseLabelSelector,
  check: (selector) => expect(parseLabelSelector(formatLabelSelector(selector))).toEqual(selector),
});

fuzz('field selector: each term is the opposite of its negation', {
  ...textLike(['metadata.name=a\\,b,spec.nodeName!=', 'status.phase==Running'], '!='),
  parse: parseFieldSelector,
  check(terms) {
    const matches = (term) => matchesFields([term], { metadata: { name: 'a,b' }, status: { phase: 'Running' } });
    expect(terms.filter((term) => matches(term) === matches({ ...term, equal: !term.equal }))).toEqual([]);
  },
});

holds('field selector: any name can be selected', textLike(['a,b=c\\']).inputs, (name) => {
  expect(parseFieldSelector(nameSelector(name))).toEqual([{ path: ['metadata', 'name'], equal: true, value: name }]);
});

const FACTORS = { n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 };

fuzz('quantity: agrees with floating point, and with its canonical form', {
  ...textLike(['500m', '1.5Gi', '-2e3', '+.1E', '12Ki', '7.'], 'i', 'e', 'K', '0'),
  parse: parseQuantity,
  check(amount, text) {
    const [, digits, suffix, binary] = /^(.*?)(?:([a-zA-Z])(i)?)?$/.exec(text);
    const expected = Number(digits) * (binary ? 1024 ** ('KMGTPE'.indexOf(suffix) + 1) : (FACTORS[suffix] ?? 1));
    expect(Math.abs(Number(amount) / 1e9 - expected)).toBeLessThanOrEqual(1e-9 + Math.abs(expected) * 1e-12);
    if (Math.abs(expected) < 1e60) expect(parseQuantity(addQuantities(text))).toBe(amount);
  },
});

fuzz('capacity: has an amount for each resource', {
  ...textLike(['cpu=64, memory=256Gi']),
  parse: parseMaxCapacity,
  check: (amounts) => expect(new Set([...amounts.values()].map((one) => typeof one))).toEqual(new Set(['bigint'])),
});

fuzz('duration: is finite, and adds up', {
  ...textLike(['1h30m', '0', '1.5s', '100ms20µs3ns'], 'h', 's', 'm'),
  parse: parseDuration,
  check(milliseconds, text) {
    expect(milliseconds).toSatisfy((value) => value >= 0 && Number.isFinite(value));
    if (text !== '0' && text.length < 90) expect(parseDuration(`${text}1s`)).toBe(milliseconds + 1000);
  },
});

const VARIABLES = new Map([
  ['name', '${cluster.region}'],
  ['labels.tier', ''],
]);
const fill = (text) => filledText(text, (name) => VARIABLES.get(name));

fuzz('variables: text with none stays as it is, and so does text that is escaped', {
  ...textLike(['a-${cluster.name}', '${cluster.labels.tier:-bronze} $${cluster.zone}', '${HOME}'], '${cluster.', ':-'),
  parse: fill,
  check(filled, text) {
    if (!text.includes('${cluster.')) expect(filled).toBe(text);
    else if (!/\$\$|\$\{cluster\.[^}]*\$/.test(text)) {
      expect(fill(text.replaceAll('${cluster.', '$$${cluster.'))).toBe(text);
    }
  },
});

holds(
  'variables: each is filled in once',
  fc.array(
    fc.constantFrom(
      ['${cluster.name}', '${cluster.region}'],
      ['${cluster.zone:-z}', 'z'],
      ['${cluster.labels.tier}', ''],
      ['$${cluster.x}', '${cluster.x}'],
      ['${a} }', '${a} }'],
    ),
  ),
  (parts) => {
    expect(fill(parts.map(([written]) => written).join(''))).toBe(parts.map(([, filled]) => filled).join(''));
  },
);

const PATH = ['spec', 'containers', { index: 0, name: 'main' }, 'image'];

fuzz('field path: matches no longer path than the one that it matches', {
  ...textLike([formatPath(PATH), 'spec[containers][main].image', 'spec.containers[*].image']),
  parse: (text) => [...checkCopySettings({ annotations: { 'flotilla.dev/drift-ignore': text } })],
  check: (_, text) => expect(matchesPath(text, PATH) && matchesPath(text, [...PATH, 'more'])).toBe(false),
});

fuzz('image: an override that adds nothing changes nothing', {
  ...textLike(['nginx', 'localhost:5000/a/b:1.2', `example.com/a:1@sha256:${'0'.repeat(64)}`]),
  parse: (image) => overriddenImage(image, { component: 'Repository', operator: 'add' }),
  isRefusal: ({ message }) => message === 'it is not an image reference',
  check: (result, image) => expect(result).toBe(image),
});

const tokensLike = (token) =>
  bytesLike([Buffer.from(token, 'base64url')]).inputs.map((bytes) => bytes.toString('base64url'));

fuzz('continue token: is written as it was read', {
  inputs: tokensLike(continueToken(1234, 'shop/web')),
  parse: parseContinueToken,
  check: (start) => expect(parseContinueToken(continueToken(start.revision, start.after))).toEqual(start),
});

fuzz("continue token: the fleet view's is written as it was read", {
  inputs: tokensLike(
    formatCursor({
      position: new Map([
        ['east', '1'],
        ['__proto__', '2'],
      ]),
      source: 'east',
      token: 't',
    }),
  ),
  parse: parseCursor,
  check: (cursor) => expect(parseCursor(formatCursor(cursor))).toEqual(cursor),
});

fuzz('URL: no part of a resource has a slash', {
  ...textLike(['/api/v1/namespaces/a/pods/b/status?watch=1', '/apis/apps/v1/deployments/'], '%2F', '%', '?'),
  parse: (url) => parseRoute(url).resource,
  check: ({ namespace, plural, name, subresource }) =>
    expect([namespace, plural, name, subresource].join()).not.toContain('/'),
});

fuzz("Redis's URL: leads to ports that exist", {
  ...textLike([
    'redis://user:p%40ss@host:6379/1',
    'rediss+sentinel://a,[::1]:26380/main/2?sentinelPassword=x&family=6',
  ]),
  parse: (url) => locate({ url }).options,
  check: (options) => (options.sentinels ?? [options]).forEach(({ port }) => expect(port).toBeLessThan(65_536)),
});
