import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { flotilla, temporaryDirectory } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

const directory = temporaryDirectory();
afterAll(directory.remove);

function file(...documents) {
  const path = join(directory.path, `${make.uniqueName()}.yaml`);
  writeFileSync(path, documents.map((one) => (typeof one === 'string' ? one : stringify(one))).join('---\n'));
  return path;
}

async function interpret(...args) {
  const command = flotilla(['interpret', ...args]);
  return [await command.exit, command.output()];
}

const app = { apiVersion: 'example.com/v1', kind: 'App', metadata: { name: 'web' } };
const rules = (scripts) => file(make.customization('app', app, scripts));

test('with no customization it uses the bundled rules', async () => {
  const web = file(make.deployment('shop', 'web', 3, { cpu: '0.1' }));
  expect(await interpret('--operation', 'interpretreplica', '--observed-file', web)).toEqual([
    0,
    '---\n# [1/2] replica:\n3\n---\n# [2/2] requires:\nresourceRequest:\n  cpu: 100m\n',
  ]);
  expect(await interpret('-f', rules({}), '--operation', 'InterpretComponent', '--desired-file', web)).toEqual([
    0,
    '---\n# [1/1] components:\nnull\n',
  ]);
});

test('YAML is read as kubectl reads it, and printed as it prints it', async () => {
  const desired = file(
    `${stringify(app)}spec: {z: [yes, 0644, 2026-01-02, "no", 1.2.3, 12:30], id: 9007199254740993, e: {}}\n`,
  );
  const revising = rules({ replicaRevision: 'function ReviseReplica(o, n) o.spec.size = n return o end' });
  const [code, output] = await interpret(
    '-f',
    revising,
    '--operation',
    'ReviseReplica',
    '--desired-file',
    desired,
    '--desired-replica',
    2,
  );
  expect([code, output.slice(output.indexOf('spec:'))]).toEqual([
    0,
    'spec:\n  e: {}\n  id: 9007199254740993\n  size: 2\n  z:\n  - true\n  - 420\n  - "2026-01-02"\n  - "no"\n  - 1.2.3\n  - "12:30"\n',
  ]);
});

test('each document of the status file is an item, and none are nil', async () => {
  const counting = rules({
    statusAggregation: 'function AggregateStatus(o, items) o.status = {items = items and #items or "nil"} return o end',
  });
  const args = ['-f', counting, '--operation', 'AggregateStatus', '--desired-file', file(app)];
  expect(await interpret(...args, '--status-file', file({ clusterName: 'a' }, { clusterName: 'b' }))).toEqual([
    0,
    expect.stringContaining('items: 2'),
  ]);
  expect(await interpret(...args)).toEqual([0, expect.stringContaining('items: nil')]);
});

test.each([
  [
    { healthInterpretation: 'function InterpretHealth(o)\nprint("seen", 1)\nreturn o.a.b end' },
    "seen\t1\nExecute InterpretHealth error: customization app: line 3: attempt to index field 'a' (a nil value)",
  ],
  [
    { healthInterpretation: 'function InterpretHealth(o) end' },
    'Execute InterpretHealth error: customization app: the result must be true or false, not nothing',
  ],
  [
    {},
    'Execute InterpretHealth error: rule is not enabled\nNo script or bundled rule has this operation for example.com/v1 App.',
  ],
])('a failure exits 1 (%#)', async (scripts, message) => {
  expect(await interpret('-f', rules(scripts), '--operation', 'InterpretHealth', '--observed-file', file(app))).toEqual(
    [1, `${message}\n`],
  );
});

test.each([
  [[], 'operation is not set for executing'],
  [['--operation', 'Prune'], 'operation Prune is not supported. Use one of: Retain, '],
  [['--operation', 'Retain', '--desired-file', file(app)], 'observed, observed-file options are not set'],
  [
    ['--operation', 'InterpretHealth', '--desired-file', file(app), '--observed-file', file(app)],
    'you can not specify both',
  ],
  [['--operation', 'InterpretHealth', '--desired-file', file(app, app)], 'must hold one object, not 2'],
  [['--check', '-f', file('a: 1\n', 'b: [\n')], '.yaml:4: '],
])('a mistake is named (%#)', async (args, message) => {
  expect(await interpret(...args)).toEqual([1, expect.stringContaining(message)]);
});

test('--check gives a verdict for each operation', async () => {
  const checked = make.customization('app', app, { retention: 'function Retain() end', replicaResource: 'function (' });
  const [code, output] = await interpret(
    '--check',
    '-f',
    file(checked, { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p' } }),
  );
  expect([code, ...output.split('\n')]).toEqual([
    1,
    '-----------------------------------',
    'SOURCE: app',
    'TARGET: example.com/v1 App   ',
    'RULERS:',
    '    Retain:                  PASS',
    "    InterpretReplica:        ERROR: line 1: '<name>' expected near '('   ",
    ...[
      'InterpretComponent',
      'ReviseReplica',
      'InterpretStatus',
      'AggregateStatus',
      'InterpretHealth',
      'InterpretDependency',
    ].map((operation) => `    ${operation}:`.padEnd(29) + 'UNSET'),
    '-----------------------------------',
    'SOURCE: p',
    'not a ResourceInterpreterCustomization, got /v1, Kind=Pod',
    '',
  ]);
});
