import { keyIn, type Resource } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { described, list, mapOf, oneOf, quantity, struct, text, withObjectHeader } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { clusterOf, type Work } from '../work/index.ts';
import { checkQuota } from './validation.ts';

const quantities = mapOf(quantity);
const clusterName = described('The name of the Cluster.', text);

const spec = struct(
  { overall: described("The most that the namespace's workloads may use, on all clusters together.", quantities) },
  {
    staticAssignments: described(
      'Each of these clusters gets a ResourceQuota of this name, which it enforces itself.',
      list(struct({ clusterName, hard: described("The ResourceQuota's spec.hard.", quantities) }, {})),
    ),
  },
);

const unappliedAssignment = struct(
  {
    clusterName,
    reason: described('Why, in one word.', oneOf('NoCluster', 'Conflict', 'ApplyFailed', 'Pending')),
    message: described('The same in words.', text),
  },
  {},
);

const status = struct(
  {},
  {
    overall: described('A copy of spec.overall.', quantities),
    overallUsed: described(
      "What the namespace's bindings are charged. With enforcement off, the sum of used over aggregatedStatus.",
      quantities,
    ),
    aggregatedStatus: described(
      'What each assigned cluster reports. It counts all pods there, whoever made them.',
      list(
        struct(
          { clusterName },
          {
            hard: described("The status.hard of the cluster's ResourceQuota.", quantities),
            used: described('Its status.used.', quantities),
          },
        ),
      ),
    ),
    unappliedAssignments: described('The assignments that are not in force, and why.', list(unappliedAssignment)),
  },
);

export type FederatedResourceQuota = Resource<Static<typeof spec>, Static<typeof status>>;
export type UnappliedAssignment = Static<typeof unappliedAssignment>;

export const FederatedResourceQuota: Kind<FederatedResourceQuota> = {
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'FederatedResourceQuota',
  plural: 'federatedresourcequotas',
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      'Limits what a namespace uses across the fleet, and can give clusters a ResourceQuota each.',
      struct({ spec: described('The limits.', spec) }, { status: described('What is in use.', status) }),
    ),
  ),
  hasStatus: true,
  // Not `affectsPlans`, which would refuse a plan to the roles that were written before there were quotas.
  isNotedInPlans: true,
  applyOrder: 45,
  // As with a ResourceQuota, those whom it limits may not change it.
  access: { read: 'view' },
  printerColumns: [
    { name: 'Overall', type: 'string', jsonPath: '.status.overall' },
    { name: 'Overall_Used', type: 'string', jsonPath: '.status.overallUsed' },
  ],
  validate: checkQuota,
};

/** The labels of the Work that carries an assignment. */
export const QUOTA_MARKS = {
  namespace: 'federatedresourcequota.karmada.io/namespace',
  name: 'federatedresourcequota.karmada.io/name',
};

/** The key of the quota whose assignment a Work carries. */
export const quotaKeyOf = (work: Work): string | undefined =>
  clusterOf(work) ? keyIn(work.metadata.labels, QUOTA_MARKS) : undefined;
