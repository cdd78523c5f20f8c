// How `join` and `unjoin` reach the member itself.
import type { Cluster } from '@flotilla/kinds/cluster';
import { uidOf } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import type { Option } from 'commander';
import { Api } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import { flag } from '../../command-line/flag.ts';

export interface MemberOptions extends KubeconfigChoice {
  readonly clusterKubeconfig?: string;
  readonly clusterContext?: string;
  /** In milliseconds. */
  readonly wait: number;
}

export const memberFlags = ({ required }: { required: boolean }): Option[] => [
  flag('--cluster-kubeconfig <file>', "the member's kubeconfig").makeOptionMandatory(required),
  flag('--cluster-context <name>', 'the context to use in it, if not the current one'),
];

export const openMember = ({ clusterKubeconfig, clusterContext }: Omit<MemberOptions, 'wait'>): Promise<Api> =>
  Api.open({ kubeconfig: clusterKubeconfig, context: clusterContext }, 'the member');

/** A cluster is known by the uid of its `kube-system`. */
export async function idOf(api: Api): Promise<string> {
  return uidOf((await api.request('GET', pathOf(builtIn.Namespace, { name: IDENTITY_NAMESPACE }))) as Cluster);
}
