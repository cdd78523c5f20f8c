import { type Column, column, type Columns, wide } from '@flotilla/kube-server';
import { listAt, stringAt } from '@flotilla/model';

const condition = (type: string): Column => ({
  name: type,
  cell: (object) => {
    const found = listAt(object, 'status', 'conditions').find((one) => stringAt(one, 'type') === type);
    return stringAt(found, 'status') ?? '';
  },
});

const policy = [
  column('Conflict-Resolution', 'spec.conflictResolution'),
  column('Priority', 'spec.priority'),
  wide(column('Selected', 'status.selectedTemplates')),
  wide(column('Held', 'status.heldTemplates')),
];
const binding = [
  condition('Scheduled'),
  condition('FullyApplied'),
  wide(column('Evicting', 'status.conditions[?(@.type=="Evicting")].reason')),
  wide(column('Rollout', 'status.rollout.phase')),
];

export const KARMADA_COLUMNS: Columns = {
  'PropagationPolicy.policy.karmada.io': policy,
  'ClusterPropagationPolicy.policy.karmada.io': policy,
  'ResourceBinding.work.karmada.io': binding,
  'ClusterResourceBinding.work.karmada.io': binding,
  'ResourceInterpreterCustomization.config.karmada.io': [
    column('Target-API-Version', 'spec.target.apiVersion'),
    column('Target-Kind', 'spec.target.kind'),
  ],
  'RolloutPolicy.flotilla.dev': [
    {
      name: 'Stages',
      cell: (rollout) =>
        listAt(rollout, 'spec', 'stages')
          .map((one) => stringAt(one, 'name'))
          .join(','),
    },
  ],
  'AccessToken.flotilla.dev': [
    column('User', 'spec.user'),
    column('Groups', 'spec.groups[*]'),
    column('Expires', 'spec.expiresAt', 'never'),
  ],
  'Work.work.karmada.io': [
    { name: 'Workload-Kind', cell: (work) => stringAt(listAt(work, 'spec', 'workload', 'manifests')[0], 'kind') ?? '' },
    condition('Applied'),
  ],
  'Cluster.cluster.karmada.io': [
    column('Version', 'status.kubernetesVersion'),
    column('Mode', 'spec.syncMode'),
    condition('Ready'),
    wide({ name: 'Zones', cell: (cluster) => listAt(cluster, 'spec', 'zones').join(',') }),
    wide(column('Region', 'spec.region')),
    wide(column('Provider', 'spec.provider')),
    wide(column('API-Endpoint', 'spec.apiEndpoint')),
    wide(column('Proxy-URL', 'spec.proxyURL')),
  ],
};
