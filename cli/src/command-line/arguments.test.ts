import { Command } from 'commander';
import { expect, test } from 'vitest';
import { normalizeArguments } from './arguments.ts';

const root = new Command();
root.command('up');
root.command('pods').option('-n, --namespace <name>').option('-A, --all').option('--tail <lines>');
root.command('apply').option('-f, --filename <file>').option('--wait').option('--dry-run [mode]');
root.command('rollout').command('status').option('-n, --namespace <name>');

test.each([
  ['pods -n=shop', 'pods --namespace=shop'],
  ['pods -Anshop', 'pods -A --namespace=shop'],
  ['-n shop pods deploy/web', 'pods deploy/web -n shop'],
  ['-n up pods', 'pods -n up'],
  ['rollout -n shop status deploy/web', 'rollout status deploy/web -n shop'],
  ['pods --tail -1', 'pods --tail -1'],
  ['apply -f - --wait=true', 'apply -f - --wait'],
  ['apply --wait=false', 'apply'],
  ['--dry-run apply', 'apply --dry-run'],
  ['pods -- -n=shop', 'pods -- -n=shop'],
  ['-n=shop unknown', '-n=shop unknown'],
])('%s is %s', (given, meant) => {
  expect(normalizeArguments(root, given.split(' '))).toEqual(meant.split(' '));
});
