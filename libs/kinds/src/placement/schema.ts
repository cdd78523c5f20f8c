import { labelSelectorSchema, requirementSchema } from '@flotilla/kube';
import { defaulting, int32, int64, list, oneOf, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

const affinityFields = {
  clusterNames: list(text),
  exclude: list(text),
  labelSelector: labelSelectorSchema,
  fieldSelector: struct({}, { matchExpressions: list(requirementSchema) }),
};
export const affinitySchema = struct({}, affinityFields);
const affinityTerm = struct(
  { affinityName: text },
  { ...affinityFields, overflowAffinities: list(struct({ affinityName: text }, affinityFields)) },
);

export const tolerationSchema = struct(
  {},
  { key: text, operator: text, value: text, effect: text, tolerationSeconds: int64 },
);

const spreadConstraint = struct(
  {},
  {
    spreadByField: oneOf('cluster', 'region', 'zone', 'provider'),
    spreadByLabel: text,
    minGroups: int32,
    maxGroups: int32,
  },
);

const replicaScheduling = struct(
  {},
  {
    replicaSchedulingType: defaulting(oneOf('Duplicated', 'Divided'), 'Divided'),
    replicaDivisionPreference: oneOf('Aggregated', 'Weighted'),
    weightPreference: struct(
      {},
      {
        staticWeightList: list(struct({ targetCluster: affinitySchema, weight: int64 }, {})),
        dynamicWeight: oneOf('AvailableReplicas'),
      },
    ),
  },
);

const grouping = struct({ groupByLabelKey: text }, {});

export const placementSchema = struct(
  {},
  {
    clusterAffinity: affinitySchema,
    clusterAffinities: list(affinityTerm),
    clusterTolerations: list(tolerationSchema),
    spreadConstraints: list(spreadConstraint),
    replicaScheduling,
    workloadAffinity: struct({}, { affinity: grouping, antiAffinity: grouping }),
  },
);

export type Placement = Static<typeof placementSchema>;
export type ClusterAffinity = Static<typeof affinitySchema>;
export type AffinityTerm = Static<typeof affinityTerm>;
export type Toleration = Static<typeof tolerationSchema>;
export type SpreadConstraint = Static<typeof spreadConstraint>;

export type Strategy = 'Duplicated' | 'StaticWeight' | 'DynamicWeight' | 'Aggregated';

export function strategyOf({ replicaScheduling: scheduling }: Placement): Strategy {
  if (!scheduling || scheduling.replicaSchedulingType === 'Duplicated') return 'Duplicated';
  if (scheduling.replicaDivisionPreference === 'Aggregated') return 'Aggregated';
  return scheduling.weightPreference?.dynamicWeight ? 'DynamicWeight' : 'StaticWeight';
}

export const heedsRoom = (strategy: Strategy): boolean => strategy === 'DynamicWeight' || strategy === 'Aggregated';

/** What a constraint groups clusters by: `cluster`, `region`, `zone`, `provider` or `label KEY`. */
export const spreadSubjectOf = ({ spreadByField, spreadByLabel = '' }: SpreadConstraint): string =>
  spreadByField ?? (spreadByLabel ? `label ${spreadByLabel}` : 'cluster');
