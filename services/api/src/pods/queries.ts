// Pods, their events and their logs. Each request asks one member, as the caller, for a bounded amount.
import { FlotillaError, messageOf } from '@flotilla/base';
import { listAt, stringAt } from '@flotilla/base/json';
import { clusterOf, manifestsOf } from '@flotilla/kinds/work';
import { keyOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';
import type { QueryContext } from '../admin/context.ts';
import { templateKindNamed } from '../admin/named-workload.ts';
import { adminQuery } from '../admin/query.ts';
import { listingBindingsOf } from '../admin/rights.ts';
import { bindingOf } from '../explain/inputs.ts';
import { bySeriousness, describeEvents, describePod, eventsSchema, podSchema } from './describe.ts';
import { linesAfter, MAX_BYTES, MAX_LINES, secondOf, TIMESTAMP_PATTERN } from './log.ts';
import { selectorFor } from './selector.ts';

const MAX_LISTED = 200;
const MAX_SHOWN = 50;

/** It goes into a path or a selector on the member. */
const name = Type.String({ maxLength: 253, pattern: '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$' });
const place = { cluster: name, namespace: name, name };
const events = {
  events: eventsSchema,
  eventsFailure: Type.Optional(Type.String({ description: 'Why the events could not be read' })),
};

interface Place {
  readonly cluster: string;
  readonly namespace: string;
  readonly name: string;
}

function withQuery(path: string, query: Readonly<Record<string, string | number | boolean | undefined>>): string {
  const given = Object.entries(query).flatMap(([key, value]): [string, string][] => (value ? [[key, `${value}`]] : []));
  return `${path}?${new URLSearchParams(given).toString()}`;
}

function asPod(cluster: string, sent: unknown): KubeObject {
  if (stringAt(sent, 'metadata', 'name')) return sent as KubeObject;
  throw new FlotillaError('ServiceUnavailable', `${cluster} sent something other than a pod`);
}

/** Pods are still worth showing to someone who may not read events. */
async function eventsOn(
  { cluster, namespace }: Place,
  fieldSelector: string,
  isWanted: (involved: (field: string) => string | undefined) => boolean,
  { members }: QueryContext,
) {
  const path = withQuery(pathOf(builtIn.Event, { namespace }), { fieldSelector, limit: MAX_LISTED });
  try {
    const all = listAt(await members.json({ cluster, path }), 'items');
    return { events: describeEvents(all.filter((one) => isWanted((field) => stringAt(one, 'involvedObject', field)))) };
  } catch (error) {
    if (!(error instanceof FlotillaError)) throw error;
    return { events: [], eventsFailure: messageOf(error) };
  }
}

/** What the cluster has been sent, which an override or a rollout can make differ from the template. */
function manifestsOn(cluster: string, workload: ObjectReference, context: QueryContext): KubeObject[] {
  const binding = bindingOf(workload, context);
  const works = binding ? context.worksByBinding.get(keyOf(binding.metadata)) : [];
  return works.filter((work) => clusterOf(work) === cluster).flatMap(manifestsOf);
}

/** A Deployment's pods are made by its ReplicaSets, and a CronJob's by its Jobs. Each is named after it, with one more word. */
const makesPodsFor = ({ kind, metadata }: KubeObject, makerKind = '', makerName = '') =>
  makerKind === kind
    ? makerName === metadata.name
    : ['Deployment ReplicaSet', 'CronJob Job'].includes(`${kind} ${makerKind}`) &&
      makerName.replace(/-[a-z0-9]+$/, '') === metadata.name;

export const podsQuery = adminQuery({
  path: '/pods',
  summary: "The pods of a workload's copy on one cluster, the most serious first, and why any could not be created",
  query: Type.Object(
    { ...place, kind: Type.String({ minLength: 1, description: "The workload's, as kubectl takes it" }) },
    { additionalProperties: false },
  ),
  needs: () => [],
  reply: Type.Object({
    items: Type.Array(podSchema, { description: `The first ${MAX_SHOWN}` }),
    total: Type.Integer({ description: `How many were read, which is at most ${MAX_LISTED}` }),
    incomplete: Type.Boolean({ description: 'The member has more than were read' }),
    ...events,
  }),
  async answer({ kind, ...asked }, context) {
    const { cluster, namespace } = asked;
    context.require(listingBindingsOf(asked));
    const type = typeOf(templateKindNamed(kind, context.allObjects.catalog()));
    const manifests = manifestsOn(cluster, { ...type, namespace, name: asked.name }, context);
    const workload = `${type.kind} "${keyOf(asked)}"`;
    if (manifests.length === 0) throw new FlotillaError('NotFound', `${workload} has no copy on ${cluster}`);
    const labelSelector = selectorFor(manifests);
    if (!labelSelector) throw new FlotillaError('BadRequest', `${workload} does not say which pods are its own`);

    const path = withQuery(pathOf(builtIn.Pod, { namespace }), { labelSelector, limit: MAX_LISTED });
    const [list, refusals] = await Promise.all([
      context.members.json({ cluster, path }),
      eventsOn(
        asked,
        'reason=FailedCreate',
        (involved) => manifests.some((one) => makesPodsFor(one, involved('kind'), involved('name'))),
        context,
      ),
    ]);
    const listed = listAt(list, 'items');
    const pods = listed.slice(0, MAX_LISTED).map((one) => describePod(asPod(cluster, one)));
    return {
      items: pods.sort(bySeriousness).slice(0, MAX_SHOWN),
      total: pods.length,
      incomplete: listed.length > MAX_LISTED || Boolean(stringAt(list, 'metadata', 'continue')),
      ...refusals,
    };
  },
});

export const podQuery = adminQuery({
  path: '/pod',
  summary: 'One pod of a member, with its containers and its events',
  query: Type.Object(place, { additionalProperties: false }),
  needs: () => [],
  reply: Type.Object({ pod: podSchema, ...events }),
  async answer(asked, context) {
    const { cluster } = asked;
    const pod = asPod(cluster, await context.members.json({ cluster, path: pathOf(builtIn.Pod, asked) }));
    // A StatefulSet's pod has the name of the one that it replaced.
    const isOfThisPod = (involved: (field: string) => string | undefined) =>
      [undefined, pod.metadata.uid].includes(involved('uid'));
    const about = `involvedObject.kind=Pod,involvedObject.name=${asked.name}`;
    return { pod: describePod(pod), ...(await eventsOn(asked, about, isOfThisPod, context)) };
  },
});

export const podLogQuery = adminQuery({
  path: '/pod-log',
  summary: `The last ${MAX_LINES} lines of a container's log, or those of them that are newer than a time`,
  query: Type.Object(
    {
      ...place,
      container: name,
      previous: Type.Optional(Type.Boolean({ description: 'Of the run before this one' })),
      after: Type.Optional(Type.String({ pattern: TIMESTAMP_PATTERN, description: 'The time of the last line read' })),
    },
    { additionalProperties: false },
  ),
  needs: () => [],
  reply: Type.Object({
    lines: Type.Array(Type.Object({ at: Type.Optional(Type.String()), text: Type.String() })),
    skipped: Type.Boolean({ description: 'Lines may be missing before these' }),
  }),
  async answer({ container, previous, after, ...asked }, { members }) {
    const path = withQuery(`${pathOf(builtIn.Pod, asked)}/log`, {
      container,
      previous,
      sinceTime: after && secondOf(after),
      timestamps: true,
      tailLines: MAX_LINES,
      limitBytes: MAX_BYTES,
    });
    return linesAfter(await members.text({ cluster: asked.cluster, path }), after);
  },
});
