import { manifestsOf } from '@flotilla/kinds/work';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { expect, onTestFinished, test } from 'vitest';
import { atRest } from '../support/at-rest.ts';
import * as make from '../support/objects.ts';
import { member, startFleet } from './fleet.ts';
import { samplesIn } from './samples.ts';

const KINDS = Object.values(builtIn).filter(({ isTemplate }) => isTemplate);

test('every built-in kind is created, edited, and then at rest with no writes', { timeout: 180_000 }, async () => {
  const fleet = await startFleet();
  const { ns } = fleet;
  const samples = samplesIn(ns);
  expect(Object.keys(samples).sort()).toEqual(KINDS.map(({ kind }) => kind).sort());
  const all = KINDS.map((type) => {
    const [{ apiVersion, kind, namespaced }, [sample, edit]] = [type, samples[type.kind]];
    const metadata = { namespace: namespaced ? ns : undefined, name: ns, ...sample.metadata };
    return { type, edit, object: { ...sample, apiVersion, kind, metadata }, path: pathOf(type, metadata) };
  });
  onTestFinished(async () => {
    await fleet.stop();
    for (const { path } of all) await member.call('DELETE', path).catch(() => undefined);
  });

  /** By kind: the conditions of each Work that is not simply applied as it now stands. */
  async function faults(generation) {
    const works = await fleet.control.list(make.works);
    const found = all.map(({ object: { kind, metadata } }) => {
      const work = works.find((one) =>
        manifestsOf(one).some((m) => m.kind === kind && m.metadata.name === metadata.name),
      );
      const conditions = work?.status?.conditions ?? [];
      const isApplied = ({ type, status, observedGeneration }) =>
        ['Dispatching', 'Applied'].includes(type) && status === 'True' && observedGeneration >= generation;
      return conditions.length > 0 && conditions.every(isApplied) ? [] : [[kind, conditions]];
    });
    return Object.fromEntries(found.flat());
  }

  for (const { type, object } of all) {
    await fleet.control.call('POST', pathOf(type, { namespace: object.metadata.namespace }), object);
    const policy = (type.namespaced ? make.policy : make.clusterPolicy)(make.uniqueName(), object, make.on('a'));
    if (type.kind !== 'Namespace') await fleet.control.create(policy);
  }
  await expect.poll(() => faults(1)).toEqual({});
  await atRest(fleet.control);

  for (const { path, edit } of all) await fleet.control.call('PATCH', path, edit, 'application/merge-patch+json');
  await expect.poll(() => faults(2)).toEqual({});
  for (const { path, object, edit } of all) {
    const shown = {
      ...edit,
      stringData: undefined,
      data: edit.stringData ? { b: btoa('2') } : edit.data && { b: '2' },
    };
    const expected = JSON.parse(
      JSON.stringify(object.kind === 'ControllerRevision' ? edit : shown).replaceAll('"0.1"', '"100m"'),
    );
    expect(await member.call('GET', path)).toMatchObject(expected);
  }

  await atRest(fleet.control);
  fleet.takeWrites();
  await fleet.restart();
  await atRest(fleet.control);
  expect([fleet.takeWrites(), await faults(2)]).toEqual([[], {}]);
  const events = await fleet.control.list({ apiVersion: 'v1', kind: 'Event', metadata: {} });
  expect(events.filter(({ reason }) => reason === 'DriftRepaired').map(({ message }) => message)).toEqual([]);
});
