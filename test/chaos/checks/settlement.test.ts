import { expect, test } from 'vitest';
import * as make from '../../support/objects.ts';
import { annotationsFor } from '../history.ts';
import { unsettled } from './settlement.ts';

function settledState() {
  const web = (replicas) =>
    make.withMetadata(make.deployment('chaos', 'web', replicas), { generation: 2, annotations: annotationsFor('a') });
  const placement = () => ({ ...make.on('east', 'west'), ...make.evenly });
  const clusters = [
    { name: 'east', replicas: 2 },
    { name: 'west', replicas: 1 },
  ];
  const binding = {
    ...make.withMetadata(make.bindingOf(web()), { generation: 5, annotations: { 'flotilla.dev/origin': 'policy' } }),
    spec: { resource: make.referenceTo(web()), replicas: 3, placement: placement(), clusters },
    status: { schedulerObservedGeneration: 5, conditions: [{ type: 'FullyApplied', status: 'True' }] },
  };
  return {
    templates: [{ ...web(3), status: { observedGeneration: 2 } }],
    policies: [make.policy('web', web(), placement())],
    bindings: [binding],
    works: [{ ...make.works, metadata: { name: 'web' } }],
    copies: { east: [web(2)], west: [web(1)] },
  };
}

test('a settled state passes', () => expect(unsettled(settledState())).toEqual([]));

test.each([
  ['west lacks a copy', ({ copies }) => copies.west.pop()],
  ['west has a stray copy', ({ copies }) => copies.west.push(make.deployment('chaos', 'stray', 1))],
  ['east has a stale copy', ({ copies }) => (copies.east[0].spec.replicas = 3)],
  ['east has a stale copy', ({ copies }) => (copies.east[0].metadata.annotations = {})],
  ['east has a stale copy', ({ copies }) => (copies.east[0].spec.template.spec.containers[0].image = 'app:0')],
  ['does not follow its policy', ({ bindings }) => bindings.pop()],
  ['does not follow its policy', ({ templates }) => (templates[0].spec.replicas = 4)],
  ['does not follow its policy', ({ policies }) => (policies[0].spec.placement = make.on('east'))],
  ["template's generation is not observed", ({ templates }) => templates[0].metadata.generation++],
  ["binding's generation is not observed", ({ bindings }) => bindings[0].metadata.generation++],
  ['has outlived its template', ({ templates }) => templates.pop()],
  ['a cluster that its placement does not', ({ bindings }) => (bindings[0].spec.clusters[1].name = 'north')],
  ['not all replicas are placed', ({ bindings }) => (bindings[0].spec.clusters = [])],
  ['is not applied', ({ bindings }) => (bindings[0].status.conditions = [])],
  ['Work is still being deleted', ({ works }) => (works[0].metadata.deletionTimestamp = '2026-01-01T00:00:00Z')],
])('it finds: %s', (problem, spoil) => {
  const state = settledState();
  spoil(state);
  expect(unsettled(state)).toContainEqual(expect.objectContaining({ problem: expect.stringContaining(problem) }));
});
