// Where everything is, at one moment.
import { groupBy } from '@flotilla/base';
import { type Binding, BINDING_KINDS, destinationsOf } from '@flotilla/kinds/binding';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import { bindingKeyOf, clusterOf, manifestsOf, type ManifestStatus, reportIn, Work } from '@flotilla/kinds/work';
import {
  conditionOf,
  identify,
  isConditionTrue,
  isOwnedBy,
  isTerminating,
  keyOf,
  type KubeObject,
  type ObjectReference,
  referenceTo,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { countsOf } from '@flotilla/rules/status';
import type { Sandbox } from '../../server/sandbox/index.ts';

export interface Copy {
  readonly workKey: string;
  readonly manifest?: KubeObject;
  /** A divided Job has one for each time that the cluster took on more completions. */
  readonly laterManifests?: readonly KubeObject[];
  readonly share?: number;
  /** What the manifest asks for, which an override can make other than the share. */
  readonly replicas?: number;
  /** What it runs instead, if the member sets its replicas. */
  readonly scaledTo?: number;
  readonly drifted?: ManifestStatus['drifted'];
  /** Where dispatching is suspended, the member does not get the manifest. This is what it has instead. */
  readonly suspended?: { readonly exists: boolean; readonly replicas?: number };
}

export interface WorkloadState {
  readonly workload: ObjectReference;
  /** A Namespace has none. */
  readonly binding?: Binding;
  readonly template?: KubeObject;
  /** By cluster. */
  readonly copies: ReadonlyMap<string, Copy>;
}

/** By the key of the binding, or the identity of the Namespace. */
export type FleetState = ReadonlyMap<string, WorkloadState>;

function copyIn(work: Work, binding?: Binding): [string, Copy] {
  const [cluster, [manifest, ...laterManifests]] = [clusterOf(work), manifestsOf(work)];
  const share = binding?.spec.clusters?.find(({ name }) => name === cluster)?.replicas;
  // Without the report, since a count that the member decides, such as a DaemonSet's, cannot be planned.
  const replicas = countsOf({ ...work, status: undefined }).desired ?? share;
  const running = replicas === undefined ? undefined : (countsOf(work).current ?? replicas);
  const suspended = work.spec.suspendDispatching
    ? { exists: isConditionTrue(work, 'Applied'), replicas: running }
    : undefined;
  const { scaledByMember, drifted } = reportIn(work) ?? {};
  const scaledTo = scaledByMember ? running : undefined;
  return [
    cluster,
    { workKey: keyOf(work.metadata), manifest, laterManifests, share, replicas, scaledTo, drifted, suspended },
  ];
}

/** A copy outlasts a move if its cluster is suspended, or if the one that is to replace it cannot be rendered. */
const stays = (work: Work, binding: Binding) =>
  destinationsOf(binding).includes(clusterOf(work)) ||
  work.spec.suspendDispatching === true ||
  conditionOf(binding, 'Rendered') !== undefined;

/** A copy that is being evicted counts as gone, as on a cluster that has failed, unless `withEvicted`. */
export function fleetStateOf(sandbox: Pick<Sandbox, 'list'>, { withEvicted = false } = {}): FleetState {
  const works = groupBy(
    sandbox.list(Work).filter((work) => clusterOf(work) && !isTerminating(work)),
    (work) => bindingKeyOf(work) ?? manifestsOf(work).map(identify).join(),
  );
  const snapshots = new Map(sandbox.list(...SNAPSHOT_KINDS).map((one) => [keyOf(one.metadata), one]));
  const bound = sandbox
    .list(...BINDING_KINDS)
    .filter((binding) => !isTerminating(binding))
    .map((binding): [string, WorkloadState] => {
      const key = keyOf(binding.metadata);
      const { apiVersion, kind, namespace, name } = binding.spec.resource;
      const copies = new Map(
        works
          .get(key)
          ?.filter((work) => withEvicted || stays(work, binding))
          .map((work) => copyIn(work, binding)),
      );
      return [
        key,
        { workload: { apiVersion, kind, namespace, name }, binding, template: snapshots.get(key)?.template, copies },
      ];
    });
  const namespaces = sandbox.list(builtIn.Namespace).map((template): [string, WorkloadState] => {
    const ownWorks = works.get(identify(template))?.filter((work) => isOwnedBy(work, template));
    return [
      identify(template),
      { workload: referenceTo(template), template, copies: new Map(ownWorks?.map((work) => copyIn(work))) },
    ];
  });
  return new Map([...namespaces, ...bound]);
}
