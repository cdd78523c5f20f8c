import { describe, expect, test } from 'vitest';
import { applyOverrides } from './apply.ts';
import { overriddenImage } from './image.ts';

const cluster = { metadata: { name: 'east', labels: { tier: 'edge' } }, spec: { region: 'us' } };
const podSpec = {
  containers: [{ name: 'main', image: 'a.example/app:1', args: ['-v', '-x', '-v'] }],
  initContainers: [{ name: 'init', image: 'busybox' }],
};
const object = (apiVersion, kind, fields) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'web', labels: { a: '1', b: '2' } },
  ...fields,
});
const web = object('apps/v1', 'Deployment', { spec: { replicas: 1, template: { spec: podSpec } } });
const policy = (namespace, name, spec) => ({ kind: 'OverridePolicy', metadata: { namespace, name }, spec });
const apply = (template, ...policies) =>
  applyOverrides({ template, apiVersions: [template.apiVersion] }, cluster, policies);
const overridden = (template, overriders) => apply(template, policy('shop', 'p', { overriders })).manifest;
const plain = (operator, path, value) => ({ plaintext: [{ operator, path, value }] });

describe('the order', () => {
  const list = object('example.com/v1', 'App', { trail: [] });
  const leaving = (mark) => ({ overriders: plain('add', '/trail/-', mark) });
  const selecting = (namespace, name, selector) =>
    policy(namespace, name, {
      resourceSelectors: selector && [{ apiVersion: 'example.com/v1', kind: 'App', ...selector }],
      ...leaving(name),
    });

  test('is cluster-wide first, then by rank, then by name, and never from another namespace', () => {
    const { manifest, clusterWide, namespaced } = apply(
      list,
      selecting('shop', 'a-name', { name: 'web' }),
      selecting('shop', 'b-labels', { labelSelector: { matchLabels: { a: '1' } } }),
      selecting('shop', 'd-all', undefined),
      selecting('shop', 'c-kind', {}),
      selecting('shop', 'misses', { name: 'db' }),
      selecting('bank', 'foreign', undefined),
      selecting(undefined, 'z-wide', { name: 'web' }),
    );
    expect(manifest.trail).toEqual(['z-wide', 'c-kind', 'd-all', 'b-labels', 'a-name']);
    expect(clusterWide).toEqual([{ policyName: 'z-wide', ...leaving('z-wide') }]);
    expect(namespaced.map(({ policyName }) => policyName)).toEqual(['a-name', 'b-labels', 'c-kind', 'd-all']);
  });

  test('lets a namespaced policy select by what a cluster-wide one did', () => {
    const labelling = policy(undefined, 'wide', {
      overriders: { labelsOverrider: [{ operator: 'add', value: { c: '3' } }] },
    });
    const follower = selecting('shop', 'follower', { labelSelector: { matchLabels: { c: '3' } } });
    expect(apply(list, follower, labelling).manifest.trail).toEqual(['follower']);
  });

  test('runs the rules that target the cluster, as they are listed', () => {
    const region = { matchExpressions: [{ key: 'region', operator: 'In', values: ['us'] }] };
    const overrideRules = [
      { targetCluster: { fieldSelector: region }, ...leaving('region') },
      {
        targetCluster: { labelSelector: { matchLabels: { tier: 'edge' } }, exclude: ['east'] },
        ...leaving('excluded'),
      },
      leaving('everywhere'),
    ];
    expect(apply(list, policy('shop', 'p', { overrideRules })).manifest.trail).toEqual(['region', 'everywhere']);
  });

  test('puts plaintext last within a rule', () => {
    const overriders = {
      ...plain('replace', '/metadata/labels/c', 'plain'),
      labelsOverrider: [{ operator: 'add', value: { c: 'label' } }],
    };
    expect(overridden(web, overriders).metadata.labels.c).toBe('plain');
  });
});

const DIGEST = `sha256:${'ab'.repeat(32)}`;
test.each([
  [`a.io/app:1@${DIGEST}`, 'Registry', 'replace', 'b.io:5000', `b.io:5000/app:1@${DIGEST}`],
  ['library/app', 'Registry', 'add', 'b.io', 'b.io/library/app'],
  ['localhost/app', 'Registry', 'remove', 'ignored', 'app'],
  ['host:5000/team/app:1', 'Repository', 'replace', 'other', 'host:5000/other:1'],
  ['app:1', 'Repository', 'add', '-debug', 'app-debug:1'],
  ['app:1', 'Tag', 'add', '.2', 'app:1.2'],
  ['app:1', 'Tag', 'replace', DIGEST, `app@${DIGEST}`],
  [`app:1@${DIGEST}`, 'Tag', 'replace', '2', 'app:2'],
  [`app:1@${DIGEST}`, 'Tag', 'replace', '1', `app:1@${DIGEST}`],
  [`app:1@${DIGEST}`, 'Tag', 'remove', '', 'app'],
  ['app:1', 'Tag', 'replace', 'not a tag', 'app:1'],
])('%s with %s %s %s is %s', (image, component, operator, value, expected) => {
  expect(overriddenImage(image, { component, operator, value })).toBe(expected);
});

test("images of init containers and CronJobs are covered, a predicate picks one, and other kinds' are left", () => {
  const mirror = { component: 'Registry', operator: 'replace', value: 'b.io' };
  const imagesIn = (manifest) => JSON.stringify(manifest).match(/(?<="image":")[^"]+/g);
  const cronJob = object('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: web.spec } } });
  const predicate = { path: '/spec/template/spec/initContainers/0/image' };
  expect(imagesIn(overridden(cronJob, { imageOverrider: [mirror] }))).toEqual(['b.io/app:1', 'b.io/busybox']);
  expect(imagesIn(overridden(web, { imageOverrider: [{ ...mirror, predicate }] }))).toEqual([
    'a.example/app:1',
    'b.io/busybox',
  ]);
  const custom = { ...web, apiVersion: 'example.com/v1' };
  expect(overridden(custom, { imageOverrider: [mirror] })).toEqual(custom);
});

test('command and args are changed by container name', () => {
  const words = (operator, ...value) => ({ containerName: 'main', operator, value });
  const { spec } = overridden(web, {
    commandOverrider: [words('add', 'serve'), { ...words('add', 'x'), containerName: 'absent' }],
    argsOverrider: [words('remove', '-v'), words('add', '-y')],
  });
  expect(spec.template.spec).toEqual({
    ...podSpec,
    containers: [{ ...podSpec.containers[0], command: ['serve'], args: ['-x', '-y'] }],
  });
});

test('replace and remove skip absent labels, and remove ignores the value', () => {
  const labelsOverrider = [
    { operator: 'replace', value: { a: 'new', absent: 'x' } },
    { operator: 'remove', value: { b: 'other', gone: '' } },
  ];
  const annotationsOverrider = [{ operator: 'add', value: { note: 'hi' } }];
  const { labels, annotations } = overridden(web, { labelsOverrider, annotationsOverrider }).metadata;
  expect([labels, annotations]).toEqual([{ a: 'new' }, { note: 'hi' }]);
});

test('removing from a field that is not there makes nothing', () => {
  expect(overridden(web, plain('remove', '/spec/template/spec/containers/0/livenessProbe/httpGet'))).toEqual(web);
});

test('a path may rely on a field that Kubernetes would have defaulted', () => {
  const { spec } = overridden(web, {
    plaintext: [
      { operator: 'replace', path: '/spec/template/spec/containers/-1/imagePullPolicy', value: 'Always' },
      { operator: 'add', path: '/spec/template/spec/securityContext/runAsUser', value: 7 },
    ],
  });
  expect(spec.template.spec).toMatchObject({
    containers: [{ imagePullPolicy: 'Always' }],
    securityContext: { runAsUser: 7 },
  });
});

test.each([
  [plain('replace', '/spec/replicaz', 2), 'plaintext[0]: /spec/replicaz: there is no field "replicaz"'],
  [plain('replace', '/metadata/labels/absent', 'x'), 'there is no field "absent"'],
  [plain('add', '/spec/template/spec/containers/3/args', []), 'there is no item "3"'],
  [
    {
      imageOverrider: [
        { component: 'Tag', operator: 'remove', predicate: { path: '/spec/template/spec/containers/9/image' } },
      ],
    },
    'no item "9"',
  ],
  [{ fieldOverrider: [{ fieldPath: '/spec', json: [] }] }, '/spec is not text'],
])('%j fails, and names its policy', (overriders, message) => {
  expect(() => overridden(web, overriders)).toThrow(message);
  expect(() => overridden(web, overriders)).toThrow(/^OverridePolicy shop\/p: /);
});

describe('a file in a field', () => {
  const edit = (format, text, ...edits) => {
    const list = edits.map(([operator, subPath, value]) => ({ operator, subPath, value }));
    const map = object('v1', 'ConfigMap', { data: { file: text } });
    return overridden(map, { fieldOverrider: [{ fieldPath: '/data/file', [format]: list }] }).data.file;
  };

  test('keeps long integers in JSON', () => {
    expect(edit('json', '{"id": 9007199254740993, "a": [1]}', ['add', '/a/0', 0])).toBe(
      '{"id":9007199254740993,"a":[0,1]}',
    );
  });

  test('keeps comments and spelling in YAML, and quotes new text that would not stay text', () => {
    const text = '# top\nmode: 0644\nv: 1.10\nlist:\n  - a # first\n  - b\nold: 1\n';
    expect(edit('yaml', text, ['add', '/list/1', 'yes'], ['remove', '/old'], ['add', '/new', { n: 2 }])).toBe(
      '# top\nmode: 0644\nv: 1.10\nlist:\n  - a # first\n  - "yes"\n  - b\nnew:\n  "n": 2\n',
    );
  });

  test('changes only the place named when an alias shares it', () => {
    expect(edit('yaml', 'a: &x {k: 1}\nb: *x\n', ['replace', '/a/k', 2])).toBe('a:\n  k: 2\nb:\n  k: 1\n');
  });

  test.each(['json', 'yaml'])('that is not %s is not quoted in the error', (format) => {
    expect(() => edit(format, 'a: [hunter2', ['remove', '/a'])).toThrow(/^(?!.*hunter2).*it is not/s);
  });
});

describe('many edits of one large value', () => {
  const many = (count, entry) => Array(count).fill(entry);
  const long = many(200_000, 'a');
  const withMain = (fields) => ({
    ...web,
    spec: { template: { spec: { containers: [{ name: 'main', ...fields }] } } },
  });
  const file = object('v1', 'ConfigMap', { data: { file: JSON.stringify({ a: 'a'.repeat(1 << 20) }) } });
  const inFile = { fieldPath: '/data/file', json: [{ subPath: '/b', operator: 'add', value: 1 }] };
  const replacing = (count) => ({ plaintext: many(count, { operator: 'replace', path: '/list/0', value: 'b' }) });

  test.each([
    [
      'a list',
      { ...web, list: long },
      replacing(10_000),
      'plaintext[4]: /list/0: the overrides go through more than a million',
    ],
    [
      'arguments',
      withMain({ args: long }),
      { argsOverrider: many(10_000, { containerName: 'main', operator: 'add' }) },
      'more than a million',
    ],
    [
      'a file',
      file,
      { fieldOverrider: many(10_000, inFile) },
      'fieldOverrider[15]: the overrides parse more than 16 MiB',
    ],
    [
      'an image',
      withMain({ image: 'a'.repeat(1 << 20) }),
      { imageOverrider: many(10_000, { component: 'Tag', operator: 'remove' }) },
      'more than 16 MiB',
    ],
    [
      'YAML',
      { ...file, data: { file: `#${'a'.repeat(3 << 20)}\na: 1` } },
      { fieldOverrider: many(2, { fieldPath: inFile.fieldPath, yaml: inFile.json }) },
      'fieldOverrider[1]: the overrides parse more than 4 MiB of YAML',
    ],
  ])('are refused for %s', (_, template, overriders, refusal) => {
    expect(() => overridden(template, overriders)).toThrow(refusal);
  });

  test('count together, whichever policies they are in', () => {
    const policies = [undefined, 'shop'].map((namespace) => policy(namespace, 'p', { overriders: replacing(3) }));
    expect(apply({ ...web, list: long }, policies[0]).manifest.list[0]).toBe('b');
    expect(() => apply({ ...web, list: long }, ...policies)).toThrow('more than a million');
  });
});
