// The deciding services on the memory store, with a clock that moves only when told to. The test is the members.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { startApiControllers } from '@flotilla/api';
import { retryingRaces } from '@flotilla/base';
import { manualEnvironment } from '@flotilla/base/testing';
import { startBinding } from '@flotilla/binding';
import { startDetector } from '@flotilla/detector';
import { startInterpreter } from '@flotilla/interpreter';
import { STORED_KINDS } from '@flotilla/kinds';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster, isResponding } from '@flotilla/kinds/cluster';
import { HISTORY_KINDS, RELEASE_HISTORY_KINDS } from '@flotilla/kinds/rollout-history';
import { ROLLOUT_KINDS } from '@flotilla/kinds/rollout-policy';
import { clusterOf, isToStop, manifestsOf, Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import { conditionsWith, identify, revisionOf, withoutFinalizer } from '@flotilla/kube';
import { kindsDefinedBy } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { InProcessRpc, openInterpreter } from '@flotilla/rpc';
import { createLogger, LEASE_RENEWAL_MS } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { DEFAULT_MOVE_SETTINGS, startScheduler } from '@flotilla/scheduler';
import { create, MemoryStore, Objects, put, remove } from '@flotilla/store';
import { onTestFinished } from 'vitest';
import * as make from '../support/objects.ts';
import { TOKEN_ISSUER } from '../support/token-issuer.ts';

/** Nothing here does I/O, so once this many turns pass with no write, none is coming. */
const QUIET_TURNS = 8;
const [{ kind: Pool }] = kindsDefinedBy(make.definition('example.com', 'v1', 'Pool'));
const kindOf = ({ kind }) => [...STORED_KINDS, Pool].find((one) => one.kind === kind);
const apiEnablements = [
  { groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] },
  { groupVersion: 'rbac.authorization.k8s.io/v1', resources: [{ name: 'clusterroles', kind: 'ClusterRole' }] },
  { groupVersion: 'batch/v1', resources: [{ name: 'jobs', kind: 'Job' }] },
  {
    groupVersion: 'v1',
    resources: [
      { name: 'configmaps', kind: 'ConfigMap' },
      { name: 'resourcequotas', kind: 'ResourceQuota' },
    ],
  },
];
export const imageOf = (copy) => copy.spec.template.spec.containers[0].image;

export async function startRig(settings = {}, names = ['a', 'b', 'c']) {
  const environment = manualEnvironment();
  const { clock } = environment;
  const objects = new Objects(new MemoryStore(clock), environment);
  /** By cluster: `false` while no copy there is ready, or what each reports. */
  const reports = new Map();
  /** By cluster: the status of each Job of a Work, in order. */
  const jobReports = new Map();
  /** The kinds whose Works no member acts on for now. */
  let stalled = [];
  let runtime;

  async function start() {
    runtime = new Runtime(objects.store, environment, createLogger('silent'));
    const rpc = new InProcessRpc();
    const interpreter = openInterpreter(runtime, rpc, 'interpreter');
    await startApiControllers(runtime, TOKEN_ISSUER);
    await startInterpreter(runtime, rpc.host('interpreter'));
    await startScheduler(runtime, rpc.host('scheduler'), rpc, { ...DEFAULT_MOVE_SETTINGS, ...settings });
    await startDetector(runtime, rpc.host('detector'), interpreter, settings);
    await startBinding(runtime, rpc.host('binding'), () => interpreter, settings);
  }

  function asExecuted(work) {
    if (stalled.includes(manifestsOf(work)[0].kind)) return work;
    if (work.metadata.deletionTimestamp) return withoutFinalizer(work, WORK_FINALIZER);
    const [manifest] = manifestsOf(work);
    const [replicas, report] = [manifest.spec?.replicas, reports.get(clusterOf(work))];
    const isSick = replicas !== undefined && (report === false || imageOf(manifest).endsWith(':broken'));
    const { unschedulable, ...reported } = report || {};
    const status = { replicas, updatedReplicas: replicas, readyReplicas: isSick ? 0 : replicas, ...reported };
    const health = status.readyReplicas < replicas ? 'Unhealthy' : 'Healthy';
    const identifier = { ordinal: 0, version: 'v1', kind: manifest.kind, resource: '', name: manifest.metadata.name };
    const applied = {
      type: 'Applied',
      status: 'True',
      reason: '',
      message: '',
      observedGeneration: work.metadata.generation,
    };
    const conditions = conditionsWith(work, clock.now(), applied);
    const ofJobs = manifestsOf(work).map(({ metadata: { name } }, ordinal) => {
      const status = jobReports.get(clusterOf(work))?.[ordinal];
      const health = make.conditionIn({ status }, 'Failed') ? 'Unhealthy' : 'Healthy';
      return { identifier: { ...identifier, ordinal, name }, health, status };
    });
    const manifestStatuses = manifest.kind === 'Job' ? ofJobs : [{ identifier, health, status }];
    return {
      ...work,
      status: { conditions, unschedulable, manifestStatuses, jobStopped: isToStop(work) || undefined },
    };
  }

  async function quiet() {
    for (let turns = 0, last; turns < QUIET_TURNS; await nextTurn()) {
      const revision = await objects.store.revision();
      [turns, last] = [revision === last ? turns + 1 : 0, revision];
    }
  }

  async function settle() {
    for (let rounds = 0; rounds < 100; rounds++) {
      await quiet();
      const answering = (await objects.list(Cluster)).filter(isResponding).map(({ metadata }) => metadata.name);
      const works = (await objects.list(Work)).filter((work) => answering.includes(clusterOf(work)));
      if (!(await objects.commit(works.map((work) => put(Work, work, asExecuted(work)))))) return;
    }
    throw new Error('it does not settle');
  }

  const get = (object) => objects.get(kindOf(object), object.metadata);
  async function edit(object, change) {
    const stored = await get(object);
    const draft = structuredClone(stored);
    change(draft);
    await objects.write(put(kindOf(object), stored, draft));
    await settle();
  }

  async function write(all) {
    for (const object of all) {
      const [kind, { metadata, ...content }] = [kindOf(object), admit(kindOf(object), object).object];
      await retryingRaces(async () => {
        const stored = await get(object);
        await objects.write(
          put(kind, stored, { ...stored, ...content, metadata: { ...stored?.metadata, ...metadata } }),
        );
      });
    }
  }

  const rig = {
    clock,
    objects,
    get,
    edit,
    /** Changes with any write to a binding, a Work or a history. */
    revision: async () =>
      (
        await Promise.all(
          [ResourceBinding, Work, ...HISTORY_KINDS, ...RELEASE_HISTORY_KINDS, ...ROLLOUT_KINDS].map((kind) =>
            objects.list(kind),
          ),
        )
      )
        .flat()
        .map(revisionOf)
        .join(),
    async create(...all) {
      for (const object of all) await objects.write(create(kindOf(object), admit(kindOf(object), object).object));
      await settle();
    },
    /** Creates or replaces each, with no pause between them. */
    apply: (...all) => write(all).then(settle),
    /** The same, so that the services see them all at once. */
    async whileStopped(...all) {
      await runtime.stop();
      await write(all);
      await start();
      await settle();
    },
    async remove(object, ...finalizers) {
      await objects.write(remove(kindOf(object), await get(object), ...finalizers));
      await settle();
    },
    async removeWhileStopped(object) {
      await runtime.stop();
      await objects.write(remove(kindOf(object), await get(object)));
      await start();
      await settle();
    },
    /** In steps, so that leases are renewed and no timer is made up for by a takeover. */
    async pass(seconds) {
      for (let left = seconds * 1000; left > 0; left -= LEASE_RENEWAL_MS) {
        clock.advance(Math.min(left, LEASE_RENEWAL_MS));
        await settle();
      }
    },
    restart: () => rig.whileStopped(),
    report: (cluster, report) => (reports.set(cluster, report), settle()),
    stall: (...kinds) => ((stalled = kinds), settle()),
    list: (kind) => objects.list(kindOf({ kind })),
    reportJobs: (cluster, ...statuses) => (jobReports.set(cluster, statuses), settle()),
    taint: (name, ...taints) => edit(make.cluster(name), ({ spec }) => (spec.taints = taints)),
    answer: (name, Responding, Ready = Responding) =>
      edit(make.cluster(name), (cluster) => {
        const updates = Object.entries({ Responding, Ready }).map(([type, is]) => ({
          type,
          status: is ? 'True' : 'False',
          reason: '',
          message: '',
        }));
        cluster.status.conditions = conditionsWith(cluster, clock.now(), ...updates);
      }),
    /** What each cluster has, or is still to delete. */
    async copies(object, read = (copy) => copy.spec?.replicas ?? true) {
      const works = (await objects.list(Work)).filter((work) => identify(manifestsOf(work)[0]) === identify(object));
      return Object.fromEntries(works.map((work) => [clusterOf(work), read(manifestsOf(work)[0], work)]));
    },
    binding: (object) => get(make.bindingOf(object)),
    evicting: async (object) => make.conditionIn(await rig.binding(object), 'Evicting'),
  };

  await start();
  onTestFinished(() => runtime.stop());
  await rig.create(make.namespace('shop'));
  for (const name of names) {
    const status = { kubernetesVersion: 'v1.34.0', apiEnablements, resourceSummary: { allocatable: { pods: 100 } } };
    await rig.create({ ...make.cluster(name, { syncMode: 'Push' }), status });
    await rig.answer(name, true);
  }
  return rig;
}
