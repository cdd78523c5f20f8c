import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { allFixtures, BUF, ROOT } from './fixtures.ts';

test.each(allFixtures())('the protos break no client of release $release', ({ path }) => {
  const args = ['breaking', '--against', path('protos.binpb')];
  const { status, stdout, stderr } = spawnSync(BUF, args, { cwd: ROOT, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});
