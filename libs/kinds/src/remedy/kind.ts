import type { Resource } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { described, list, oneOf, struct, text, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

/** The action that says that a cluster is to get no traffic. */
export const TRAFFIC_CONTROL = 'TrafficControl';

const STATUSES = ['True', 'False', 'Unknown'];

const conditionMatch = struct(
  {
    conditionType: described('The condition of the Cluster, such as ServiceDomainNameResolutionReady.', text),
    operator: described('Whether its status must be the one given, or another.', oneOf('Equal', 'NotEqual')),
    conditionStatus: described('True, False or Unknown.', text),
  },
  {},
);

const decisionMatch = struct(
  {},
  { clusterConditionMatch: described('A test of one condition. It fails on a cluster that lacks it.', conditionMatch) },
);

const spec = struct(
  {},
  {
    clusterAffinity: described(
      'The clusters that it is for. With none, all of them.',
      struct({}, { clusterNames: described('Their names.', list(text)) }),
    ),
    decisionMatches: described('It applies while any of these holds. With none, always.', list(decisionMatch)),
    actions: described(
      "What is put in those Clusters' status.remedyActions. TrafficControl withdraws their endpoints from other clusters.",
      list(text),
    ),
  },
);

export type Remedy = Resource<Static<typeof spec>>;

function* warningsOf({ spec: { actions = [], decisionMatches = [] } }: Remedy): Iterable<string> {
  if (actions.length === 0) yield 'spec.actions is empty, so this Remedy does nothing';
  for (const [index, action] of actions.entries()) {
    if (action === TRAFFIC_CONTROL) continue;
    yield `spec.actions[${index}]: ${JSON.stringify(action)} is put on Clusters, but Flotilla acts only on ${TRAFFIC_CONTROL}`;
  }
  for (const [index, { clusterConditionMatch: match }] of decisionMatches.entries()) {
    const field = `spec.decisionMatches[${index}]`;
    if (!match) yield `${field} has no clusterConditionMatch, so it never holds`;
    else if (!STATUSES.includes(match.conditionStatus)) {
      const effect = match.operator === 'Equal' ? 'never holds' : 'holds whatever the status is';
      yield `${field}: ${JSON.stringify(match.conditionStatus)} is not True, False or Unknown, so it ${effect}`;
    }
  }
}

export const Remedy: Kind<Remedy> = {
  apiVersion: 'remedy.karmada.io/v1alpha1',
  kind: 'Remedy',
  plural: 'remedies',
  categories: ['karmada-io'],
  namespaced: false,
  schema: withObjectHeader(
    described(
      'Marks clusters with actions while they have a condition, such as to take them out of traffic while their DNS fails.',
      struct({ spec: described('The actions, and when a cluster has them.', spec) }, {}),
    ),
  ),
  hasStatus: false,
  isNotedInPlans: true,
  warnings: warningsOf,
};
