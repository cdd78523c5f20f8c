import { describe, expect, test } from 'vitest';
import { FieldOwners } from './field-owners.ts';
import { merge } from './merge.ts';

/** `owned` has each manager's fields, in the FieldsV1 format. */
function merged(desired, live, owned, rules, kind = 'ConfigMap') {
  const managedFields = Object.entries(owned).map(([manager, fieldsV1]) => ({ manager, fieldsV1 }));
  const owners = FieldOwners.of({ apiVersion: 'v1', kind, metadata: { managedFields } });
  return merge(desired, live, owners, {
    isSameManifest: true,
    keeps: 'all',
    ignored: [],
    contested: [],
    removed: [],
    ...rules,
  });
}
const keys = (...names) => ({ 'f:data': Object.fromEntries(names.map((name) => [`f:${name}`, {}])) });
const driftOf = ({ drift }) => drift.map(({ field, manager }) => `${field} ${manager?.name}`);

describe('a field that the manifest leaves out', () => {
  const live = { data: { a: '1', extra: 'x' } };
  test.each([
    ['flotilla', 'all', undefined, []],
    ['before-first-apply', 'all', undefined, []],
    ['kubectl-edit', 'all', undefined, ['data.extra kubectl-edit']],
    ['injector', 'all', 'x', []],
    ['injector', 'none', undefined, []],
    [undefined, 'all', 'x', []],
    [undefined, 'owned', undefined, []],
  ])('and %s has set, when %s are kept, is %s', (manager, keeps, extra, drift) => {
    const result = merged({ data: { a: '1' } }, live, manager ? { [manager]: keys('extra') } : {}, { keeps });
    expect([result.content, driftOf(result)]).toEqual([{ data: { a: '1', extra } }, drift]);
  });
});

describe('a field that the manifest sets', () => {
  const [desired, changed, removed] = [{ data: { a: '1' } }, { data: { a: '2' } }, { data: {} }];

  test('is put back, and is drift unless the member made that of our own write', () => {
    const results = [
      merged(desired, changed, { tuner: keys('a') }),
      merged(desired, removed, {}),
      merged(desired, changed, { flotilla: keys('a') }),
    ];
    expect(results.map(({ content }) => content)).toEqual([desired, desired, desired]);
    expect(results.map(driftOf)).toEqual([['data.a tuner'], ['data.a undefined'], []]);
  });

  test('is for a controller to fill in if it is blank', () => {
    expect(merged({ data: { a: '' } }, changed, { rotator: keys('a') }).content).toEqual(changed);
    expect(merged({ data: { a: '' } }, changed, { flotilla: keys('a') }).content).toEqual({ data: { a: '' } });
  });

  test('that is contested stays theirs, until a person sets it or the manifest has another value', () => {
    const contested = merged(desired, changed, { tuner: keys('a') }).drift.map(({ field, wanted }) => ({
      field,
      wanted,
    }));
    expect(merged(desired, changed, { tuner: keys('a') }, { contested })).toEqual({
      content: changed,
      drift: [],
      contested,
      removed: [],
    });
    expect(merged(desired, changed, { 'kubectl-edit': keys('a') }, { contested })).toMatchObject({
      content: desired,
      contested: [],
    });
    expect(merged({ data: { a: '3' } }, changed, { tuner: keys('a') }, { contested }).content).toEqual({
      data: { a: '3' },
    });
  });

  test.each(['data', 'data.a', 'data[a]'])(
    "that is ignored as %s keeps others' changes, and follows the manifest otherwise",
    (pattern) => {
      const rules = { ignored: [pattern] };
      expect(merged(desired, changed, { 'kubectl-edit': keys('a') }, rules)).toMatchObject({
        content: changed,
        drift: [],
      });
      expect(merged(desired, { data: { b: '' } }, {}, rules).content.data).not.toHaveProperty('a');
      expect(merged(desired, changed, { flotilla: keys('a') }, { ...rules, isSameManifest: false }).content).toEqual(
        desired,
      );
    },
  );

  test('is not ignored for a name that only starts like its own', () => {
    expect(merged(desired, changed, { tuner: keys('a') }, { ignored: ['data.ab', 'dat'] }).content).toEqual(desired);
  });
});

test('a field leaves with the manifest though another tool has applied the same value', () => {
  const owned = { flotilla: keys('a', 'b'), terraform: keys('b') };
  expect(merged({ data: { a: '1' } }, { data: { a: '1', b: '2' } }, owned).content).toEqual({ data: { a: '1' } });
});

test('an ignored field that has been removed stays so under the next manifest, and a new one arrives', () => {
  const [live, rules] = [{ data: { a: '1' } }, { ignored: ['data'] }];
  const { removed } = merged({ data: { a: '1', b: '2' } }, live, {}, rules);
  const next = merged({ data: { a: '1', b: '2', c: '3' } }, live, {}, { ...rules, removed, isSameManifest: false });
  expect(next).toMatchObject({ content: { data: { a: '1', c: '3' } }, removed: ['data.b'] });
  expect(next.content.data).not.toHaveProperty('b');
});

describe('in a list with keys', () => {
  const pod = (...containers) => ({ spec: { containers } });
  const owning = (name, fields = { '.': {}, 'f:name': {}, 'f:image': {} }) => ({ [`k:{"name":"${name}"}`]: fields });
  const inPod = (...items) => ({ 'f:spec': { 'f:containers': Object.assign({}, ...items) } });
  const [main, proxy] = ['main', 'proxy'].map((name) => ({ name, image: `${name}:1` }));
  const mergedPod = (desired, live, owned, rules) => merged(desired, live, owned, rules, 'Pod').content;

  test("the member's items keep their place, and ours that have left the manifest go", () => {
    const old = { name: 'old', image: 'old:1' };
    const owned = { flotilla: inPod(owning('main'), owning('old')), mesh: inPod(owning('proxy')) };
    const edited = { ...main, image: 'main:2' };
    expect(mergedPod(pod(edited), pod(proxy, main, old), owned)).toEqual(pod(proxy, edited));
  });

  test('what admission put into an empty value of ours stays, and a default is left to be filled in again', () => {
    const owned = {
      flotilla: inPod(owning('main', { '.': {}, 'f:image': {}, 'f:resources': {}, 'f:imagePullPolicy': {} })),
    };
    const limited = { ...main, resources: { limits: { cpu: '1' } } };
    expect(mergedPod(pod(main), pod({ ...limited, imagePullPolicy: 'Always' }), owned)).toEqual(pod(limited));
  });

  test.each(['[0]', '[main]', '[*]'])('an item can be ignored as %s', (item) => {
    const hotfix = pod({ ...main, image: 'hotfix' });
    const owned = { 'kubectl-set': inPod(owning('main', { 'f:image': {} })) };
    expect(mergedPod(pod(main), hotfix, owned, { ignored: [`spec.containers${item}.image`] })).toEqual(hotfix);
    expect(mergedPod(pod(main), hotfix, owned, { ignored: ['spec.containers[other].image'] })).toEqual(pod(main));
  });
});

test('the later of two restarts stands', () => {
  const key = 'kubectl.kubernetes.io/restartedAt';
  const [early, late] = ['2026-01-01T00:00:00Z', '2026-02-01T00:00:00Z'].map((time) => ({ data: { [key]: time } }));
  const owned = { 'kubectl-rollout': keys(key) };
  expect(
    [merged({}, late, owned), merged(early, late, owned), merged(late, early, owned)].map(({ content }) => content),
  ).toEqual([late, late, late]);
});

test("a long list is merged, with each item found among its owner's", () => {
  const items = Array.from({ length: 10_000 }, (_, index) => ({ name: `n${index}` }));
  const owning = (some) => ({
    'f:list': Object.fromEntries(some.map((one) => [`k:${JSON.stringify(one)}`, { '.': {} }])),
  });
  const [injected, added] = [{ name: 'injected' }, { name: 'added' }];
  const owned = { flotilla: owning(items), injector: owning([injected]), 'kubectl-edit': owning([added]) };
  const result = merged({ list: items }, { list: [injected, added, ...items.toReversed()] }, owned);
  expect([result.content, result.drift.length]).toEqual([{ list: [injected, ...items] }, 1]);
});
