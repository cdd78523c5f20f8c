import { Remedy } from '@flotilla/kinds/remedy';
import { expect, test } from 'vitest';
import { notesOnRemedies } from './remedies.ts';

const remedy = (name, ...clusterNames) => ({
  apiVersion: Remedy.apiVersion,
  kind: Remedy.kind,
  metadata: { name },
  spec: { actions: ['TrafficControl'], clusterAffinity: { clusterNames } },
});

test('a plan says which clusters each Remedy in the files would take out of traffic', () => {
  const applied = [remedy('all'), remedy('idle', 'gone')];
  const clusters = ['b', 'a'].map((name) => ({ metadata: { name } }));
  const list = (kind) => (kind === Remedy ? [...applied, remedy('stored')] : clusters);
  expect(notesOnRemedies({ list }, applied)).toEqual([
    'Remedy all gives TrafficControl to a, b. Endpoints there are then withdrawn from other clusters.',
    'Remedy idle applies to no cluster as they are now.',
  ]);
});
