// `libs/delivery` with no store: its ports are maps and lists.
import { Tasks, timestamp } from '@flotilla/base';
import { mapValues } from '@flotilla/base/json';
import { Channel, Controller, createControllerMetrics, keysOf, TimeSlice } from '@flotilla/controller';
import { deliveryController, Member as DeliveryMember } from '@flotilla/delivery';
import { keyOf } from '@flotilla/kube';
import { UNKNOWN_KIND } from '@flotilla/rules';
import { createLogger } from '@flotilla/runtime';
import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import * as make from '../support/objects.ts';
import { ProcessClock } from './time.ts';
import { emptyWorld } from './world.ts';

function listerOf(...initial) {
  const [objects, changes] = [new Map(), new Channel('objects')];
  function set(object) {
    const key = keyOf(object.metadata);
    const before = objects.get(key);
    objects.set(key, object);
    changes.emit({ key, object, before, after: object, listed: false });
  }
  initial.forEach(set);
  const subscribe = changes.subscribe.bind(changes);
  return { set, subscribe, get: (key) => objects.get(key), values: () => [...objects.values()] };
}

const workFor = (manifest, metadata) => ({
  metadata: { namespace: 'karmada-es-a', name: 'shop', uid: 'uid', generation: 1, ...metadata },
  spec: { workload: { manifests: [manifest] } },
});

test('a Work is delivered, repaired and withdrawn', async () => {
  const {
    time,
    network,
    members: [cluster],
  } = emptyWorld(1);
  const [tasks, works, released] = [new Tasks(time), listerOf(), []];
  const status = {
    conditions: [{ type: 'Ready', status: 'True' }],
    apiEnablements: [{ groupVersion: 'v1', resources: [{ name: 'namespaces', kind: 'Namespace' }] }],
  };
  const spec = deliveryController({
    member: new DeliveryMember('a', cluster.connect(network, new ProcessClock(time)), time, tasks),
    source: {
      works,
      withdrawals: listerOf(),
      withdrawalsOf: () => [],
      clusters: listerOf({ ...make.cluster('a'), status }),
      controlPlane: () => 'plane',
    },
    interpreter: mapValues(
      UNKNOWN_KIND,
      (rule) =>
        async (...input) =>
          rule(...input),
    ),
    ruleChanges: new Channel('rules'),
  });
  const sink = {
    report: async (work, status) => works.set({ ...work, status }),
    release: async (work) => void released.push(work.metadata.name),
    recordEvent: () => undefined,
  };
  const host = {
    clock: time,
    tasks,
    log: createLogger('silent'),
    metrics: createControllerMetrics(new Registry()),
    timeSlice: new TimeSlice(time),
    accepts: () => true,
    whenReady: () => undefined,
    isOwnWrite: () => false,
    contextFor: (_, deadline) => ({ sink, deadline, lease: { check: () => undefined } }),
  };
  new Controller(host, spec);
  const after = async (change) => (change(), await time.pass(1000), keysOf(cluster.list('namespaces')));

  const shop = make.namespace('shop');
  expect(await after(() => works.set(workFor(shop)))).toEqual(['shop']);
  expect(make.conditionIn(works.values()[0], 'Applied').status).toBe('True');
  expect(await after(() => cluster.remove('namespaces', cluster.list('namespaces')[0]))).toEqual(['shop']);
  const deleted = {
    ...works.values()[0],
    ...workFor(shop, { generation: 2, deletionTimestamp: timestamp(time.now()) }),
  };
  expect([await after(() => works.set(deleted)), released.at(-1)]).toEqual([[], 'shop']);
});
