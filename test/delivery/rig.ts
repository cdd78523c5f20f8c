import { FlotillaError, systemEnvironment, Tasks } from '@flotilla/base';
import { Channel } from '@flotilla/controller';
import { deliveryController, Member } from '@flotilla/delivery';
import { connectTo } from '@flotilla/kube-client';
import { bundledRulesFor, completed } from '@flotilla/rules';
import { onTestFinished } from 'vitest';
import { pathTo } from '../support/api.ts';
import { simulatedMember } from '../support/members.ts';
import { until } from '../support/until.ts';

const OPERATIONS = ['Retain', 'InterpretReplica', 'ReviseReplica', 'InterpretStatus', 'InterpretHealth'];

/** `libs/delivery` with one Work and a simulated member. The test says when it reconciles, and what fails. */
export async function deliveryOf(manifest) {
  const server = await simulatedMember(1, { rollouts: false });
  const real = systemEnvironment.clock;
  const rig = { server, events: [], skippedMs: 0, interpreterError: undefined, sinkError: undefined };
  const clock = {
    now: () => real.now() + rig.skippedMs,
    monotonic: () => real.monotonic() + rig.skippedMs,
    after: (...args) => real.after(...args),
  };
  const tasks = new Tasks(clock);
  onTestFinished(() => tasks.stop().then(server.stop));
  const windowed = [];
  const member = new Member('a', connectTo(server), clock, tasks, {
    window: { add: (callback) => windowed.push(callback) },
  });

  const ask = (operation) => async (object, argument) => {
    if (rig.interpreterError) throw rig.interpreterError;
    return completed(bundledRulesFor(object))[operation](object, argument);
  };
  const resources = [{ kind: manifest.kind, name: pathTo(manifest).split('/').at(-2) }];
  const status = {
    conditions: [{ type: 'Ready', status: 'True' }],
    apiEnablements: [{ groupVersion: manifest.apiVersion, resources }],
  };
  const listerOf = (get) => Object.assign(new Channel('test'), { get, values: () => [] });
  const { reconcile } = deliveryController({
    member,
    interpreter: Object.fromEntries(OPERATIONS.map((operation) => [operation, ask(operation)])),
    ruleChanges: new Channel('rules'),
    source: {
      works: listerOf(() => rig.work),
      withdrawals: listerOf(() => undefined),
      clusters: listerOf(() => ({ metadata: { name: 'a' }, status })),
      controlPlane: () => 'ours',
    },
  });
  const sink = {
    recordEvent: ({ reason }) => rig.events.push(reason),
    async report(work, status, events) {
      if (rig.sinkError) throw rig.sinkError;
      rig.work = JSON.parse(JSON.stringify({ ...work, status }));
      events.forEach(sink.recordEvent);
    },
  };

  /** Waits until the informer has the copy as the member does. */
  async function catchUp() {
    const copies = await member.copiesOf({ apiVersion: manifest.apiVersion, plural: resources[0].name }, manifest);
    const version = (await server.get(manifest))?.metadata.resourceVersion;
    await until('the informer has caught up', () => [...copies.values()][0]?.metadata.resourceVersion === version);
  }

  let isLagging = false;
  return Object.assign(rig, {
    /** From now on the cache of copies stays as it is. */
    async lag() {
      await catchUp();
      const copies = new Map(await member.copiesOf({ apiVersion: manifest.apiVersion }, manifest));
      [isLagging, member.copiesOf] = [true, async () => copies];
    },
    send(next) {
      const generation = (rig.work?.metadata.generation ?? 0) + 1;
      const metadata = { namespace: 'karmada-es-a', name: 'work', uid: 'work', generation };
      rig.work = { ...rig.work, kind: 'Work', metadata, spec: { workload: { manifests: [next] } } };
    },
    /** Goes on until the report is made. Gives the error's code, if it fails, and how many writes it made. */
    async reconcile() {
      const before = await server.writes();
      const context = { sink, lease: { check: () => undefined }, deadline: tasks };
      let error;
      do {
        if (!isLagging) await catchUp();
        for (const callback of windowed.splice(0)) callback();
        error = await reconcile('karmada-es-a/work', context).then(
          () => undefined,
          ({ code }) => code,
        );
      } while (!error && member.unreported.size > 0);
      return { error, writes: (await server.writes()) - before };
    },
    report: () => rig.work.status.manifestStatuses[0],
    editAs: (manager, change, subresource = '') =>
      server.call(
        'PATCH',
        `${pathTo(manifest)}${subresource}?fieldManager=${manager}`,
        change,
        'application/merge-patch+json',
      ),
  });
}

export const failure = (code) => new FlotillaError(code, `a test's ${code}`);
