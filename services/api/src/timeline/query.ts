import { actionOn } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { type Binding, bindingKindOf, stagedBy } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { claimantKeyOf } from '@flotilla/kinds/propagation-policy';
import { rolloutKindOf } from '@flotilla/kinds/rollout-policy';
import { ENTRY_TYPES, type TimelineEntry } from '@flotilla/kinds/timeline';
import { identityOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';
import type { QueryContext } from '../admin/context.ts';
import { nameWithin, templateKindNamed, workloadName } from '../admin/named-workload.ts';
import { adminQuery } from '../admin/query.ts';
import { listingBindingsOf, mayGet } from '../admin/rights.ts';
import { enumSchema, referenceSchema } from '../admin/schemas.ts';
import { bindingOf, subjectOf } from '../explain/inputs.ts';
import { overrideSelects } from '../explain/overrides.ts';

const DEFAULT_LIMIT = 50;
const MAX_ENTRIES = 1000;

const clusterNamed = (name: string) => ({ ...typeOf(Cluster), name });

function entriesAbout(subject: ObjectReference, { timelinesBySubject }: QueryContext): TimelineEntry[] {
  const identity = identityOf(subject);
  return timelinesBySubject
    .get(identity)
    .flatMap(({ entries }) =>
      entries.filter((one) => one.subject.name === subject.name && identityOf(one.subject) === identity),
    );
}

/** The time from which the caller may see a namespace's entries. An earlier namespace of that name was someone else's. */
function visibleSince(namespace: string | undefined, { allows, allObjects }: QueryContext): number {
  const kind = bindingKindOf({ namespace, name: '' });
  if (allows(actionOn('list', kind))) return 0;
  if (!namespace || !allows(actionOn('list', kind, { namespace }))) return Infinity;
  const found = allObjects.find(identityOf({ ...typeOf(builtIn.Namespace), name: namespace }));
  return Date.parse(found?.object.metadata.creationTimestamp ?? '') || Infinity;
}

/** Those that decide about it now. */
function policiesOf(template: KubeObject | undefined, binding: Binding | undefined, context: QueryContext) {
  const [subject, rollout] = [template && subjectOf(template, context), binding?.status?.rollout];
  const overrides = context.overrides
    .values()
    .filter(({ metadata }) => [undefined, template?.metadata.namespace].includes(metadata.namespace))
    .filter((policy) => subject && overrideSelects(policy, subject));
  const holder = binding && context.policies.get(claimantKeyOf(binding) ?? '');
  const stagingPolicy = binding && rollout && stagedBy(binding.metadata, rollout);
  return [
    ...[...overrides, ...(holder ? [holder] : [])].map(referenceTo),
    ...(stagingPolicy ? [{ ...typeOf(rolloutKindOf(stagingPolicy)), ...stagingPolicy }] : []),
  ];
}

/** Its own entries, and from their start those of its policies and its clusters, which say who caused a move. */
function ofWorkload(kind: Kind, workload: ObjectReference, context: QueryContext): TimelineEntry[] {
  context.require(listingBindingsOf(workload));
  const [template, binding] = [context.allObjects.find(identityOf(workload))?.object, bindingOf(workload, context)];
  // As for `explain`: without a binding, nothing else would tell the caller that it exists.
  if (!binding) context.require(actionOn('get', kind, workload));
  const since = visibleSince(workload.namespace, context);
  const own = [workload, ...(binding ? [referenceTo(binding)] : [])]
    .flatMap((one) => entriesAbout(one, context))
    .filter(({ at }) => Date.parse(at) >= since);
  const start = own.reduce(
    (first, { at }) => Math.min(first, Date.parse(at)),
    Date.parse(template?.metadata.creationTimestamp ?? '') + 1000 || Infinity,
  );
  const clusters = new Set([
    ...own.flatMap((one) => one.clusters ?? []),
    ...(binding?.spec.clusters ?? []).map(({ name }) => name),
  ]);
  const related = [...policiesOf(template, binding, context), ...[...clusters].map(clusterNamed)]
    .filter((one) => mayGet(one, context))
    .flatMap((one) => entriesAbout(one, context))
    .filter(({ at }) => Date.parse(at) >= start);
  return [...own, ...related];
}

function ofCluster(name: string, withWorkloads: boolean, context: QueryContext): TimelineEntry[] {
  context.require(actionOn('get', Cluster, { name }));
  const known = new Map<string | undefined, number>();
  function isVisible({ at, subject: { namespace } }: TimelineEntry): boolean {
    const since = known.get(namespace) ?? visibleSince(namespace, context);
    known.set(namespace, since);
    return since === 0 || Date.parse(at) >= since;
  }
  const pages = withWorkloads ? context.timelinesByCluster.get(name) : [];
  return [
    ...entriesAbout(clusterNamed(name), context),
    ...pages.flatMap(({ entries }) => entries.filter((one) => one.clusters?.includes(name) && isVisible(one))),
  ];
}

const optional = (description: string) => Type.Optional(Type.String({ description }));

export const timelineQuery = adminQuery({
  path: '/timeline',
  summary: 'What has happened to a workload or a cluster, when, why and by whom. The latest comes first.',
  query: Type.Object(
    {
      ...workloadName,
      kind: { ...workloadName.kind, description: "A workload's, as kubectl takes it, or cluster" },
      workloads: Type.Optional(Type.Boolean({ description: "With false, a cluster's leaves out its workloads" })),
      limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_ENTRIES })),
    },
    { additionalProperties: false },
  ),
  // They depend on the kind.
  needs: () => [],
  reply: Type.Object({
    subject: referenceSchema,
    total: Type.Integer(),
    items: Type.Array(
      Type.Object({
        at: Type.String(),
        subject: referenceSchema,
        type: enumSchema(ENTRY_TYPES, 'One word, for programs'),
        message: Type.String(),
        user: optional('Who did it, as the server authenticated them'),
        impersonator: optional('Who was acting as that user'),
        service: optional('The service whose controller did it, if no user did'),
        onBehalfOf: optional('The policy or the autoscaler that the service acted for'),
      }),
    ),
  }),
  answer({ kind: written, namespace, name, workloads = true, limit = DEFAULT_LIMIT }, context) {
    const catalog = context.allObjects.catalog();
    const kind = catalog.named(written)[0] === Cluster ? Cluster : templateKindNamed(written, catalog);
    const subject = { ...typeOf(kind), ...nameWithin(kind, { namespace, name }) };
    const all = kind === Cluster ? ofCluster(name, workloads, context) : ofWorkload(kind, subject, context);
    if (all.length === 0 && mayGet(subject, context) && !context.allObjects.has(identityOf(subject))) {
      throw new FlotillaError('NotFound', `there is no ${kind.kind} "${name}", and no timeline of one`);
    }
    // Of one write's entries, the last that was recorded is the latest.
    const latest = all
      .sort((a, b) => a.revision - b.revision)
      .slice(-limit)
      .reverse();
    const items = latest.map(({ fields, ...entry }) => ({
      ...entry,
      message: fields && mayGet(entry.subject, context) ? `${entry.message}: ${fields}` : entry.message,
    }));
    return { subject, total: all.length, items };
  },
});
