// Where everything is, and how two such pictures differ.
import {
  type Binding,
  BINDING_KINDS,
  bindingKeyOf,
  CLAIM_MARK_KEYS,
  claimantKeyOf,
  clusterOf,
  compareText,
  conditionOf,
  destinationsOf,
  type Difference,
  differencesOf,
  EVICTING,
  filterKeys,
  groupKindOf,
  identityOf,
  isTerminating,
  keyOf,
  type KubeObject,
  LAST_APPLIED,
  manifestsOf,
  type ObjectReference,
  rankOf,
  type RolloutPolicy,
  SNAPSHOT_KINDS,
  Work,
} from '@flotilla/model';
import type { Runtime } from '@flotilla/runtime';

interface Placed {
  readonly binding: Binding;
  readonly template?: KubeObject;
  readonly manifests: ReadonlyMap<string, KubeObject | undefined>;
}

/** By the key of the binding. */
export type Picture = ReadonlyMap<string, Placed>;

interface Problem {
  readonly reason: string;
  readonly message: string;
}

export interface ClusterChange {
  readonly name: string;
  readonly change: 'add' | 'remove' | 'change' | 'none';
  /** Replicas, for a workload that has some. */
  readonly before?: number;
  readonly after?: number;
  /** From the manifest that it has, or for a new copy from the template. */
  readonly differences: readonly Difference[];
}

export interface WorkloadChange {
  readonly workload: ObjectReference;
  readonly policy?: string;
  /** If that is another. */
  readonly previousPolicy?: string;
  /** Why it cannot be placed. */
  readonly problem?: Problem;
  /** The RolloutPolicy that will send a changed manifest stage by stage. */
  readonly stagedBy?: string;
  readonly clusters: readonly ClusterChange[];
}

export function pictureOf({ cache }: Runtime): Picture {
  const manifests = new Map(
    cache
      .view(Work)
      .values()
      .map((work) => [`${bindingKeyOf(work) ?? ''} ${clusterOf(work)}`, manifestsOf(work)[0]]),
  );
  const snapshots = cache.view(...SNAPSHOT_KINDS);
  const bindings = cache
    .view(...BINDING_KINDS)
    .values()
    .filter((binding) => !isTerminating(binding));
  return new Map(
    bindings.map((binding) => {
      const key = keyOf(binding.metadata);
      const sent = new Map(destinationsOf(binding).map((name) => [name, manifests.get(`${key} ${name}`)]));
      return [key, { binding, template: snapshots.get(key)?.template, manifests: sent }];
    }),
  );
}

const isBookkeeping = (key: string) =>
  /^(\w+\.)?karmada\.io\/(?!retain)/.test(key) || [LAST_APPLIED, ...CLAIM_MARK_KEYS].includes(key);

/** What the user would recognize as theirs. */
function bare({ metadata: { labels, annotations }, ...object }: KubeObject) {
  const theirs = (key: string) => !isBookkeeping(key);
  return { ...object, metadata: { labels: filterKeys(labels, theirs), annotations: filterKeys(annotations, theirs) } };
}

function differencesBetween(before: KubeObject | undefined, after: KubeObject | undefined): Difference[] {
  if (!before || !after || before === after) return [];
  const differences = differencesOf(bare(before), bare(after)).filter(({ path }) => path !== 'spec.replicas');
  const hide = (value: unknown) => (value === undefined ? undefined : '(secret)');
  const isSecret = ({ path }: Difference) => groupKindOf(after) === 'Secret.' && !path.startsWith('metadata.');
  return differences.map((one) =>
    isSecret(one) ? { path: one.path, before: hide(one.before), after: hide(one.after) } : one,
  );
}

function clusterChange(name: string, was: Placed | undefined, is: Placed | undefined): ClusterChange {
  const [before, after] = [was, is].map(
    (one) => one?.binding.spec.clusters?.find((target) => target.name === name)?.replicas,
  );
  if (!is?.manifests.has(name)) return { name, change: 'remove', before, differences: [] };
  if (!was?.manifests.has(name)) {
    return { name, change: 'add', after, differences: differencesBetween(is.template, is.manifests.get(name)) };
  }
  const differences = differencesBetween(was.manifests.get(name), is.manifests.get(name));
  return { name, change: before === after && differences.length === 0 ? 'none' : 'change', before, after, differences };
}

function problemOf(placed: Placed | undefined, failed: readonly string[]): Problem | undefined {
  const [fault] = ['Scheduled', 'Rendered']
    .flatMap((type) => conditionOf(placed?.binding ?? {}, type) ?? [])
    .filter(({ status }) => status === 'False');
  if (fault) return { reason: fault.reason, message: fault.message };
  const stuck = failed.filter((name) => placed?.binding.spec.clusters?.some((one) => one.name === name));
  const why =
    conditionOf(placed?.binding ?? {}, EVICTING)?.message ?? 'It tolerates the taint, or is not scheduled here.';
  return stuck.length > 0 ? { reason: 'Stranded', message: `It stays on ${stuck.join(', ')}. ${why}` } : undefined;
}

interface Circumstances {
  /** The objects in the files, by identity. A problem that was there before counts only for these. */
  readonly named: ReadonlySet<string>;
  readonly failed: readonly string[];
  readonly rolloutPolicies: readonly RolloutPolicy[];
}

const stagerOf = (template: KubeObject | undefined, policies: readonly RolloutPolicy[]) =>
  template &&
  policies.find(({ spec }) => rankOf(spec.resourceSelectors, { template, apiVersions: [template.apiVersion] }) > 0)
    ?.metadata.name;

export function changesBetween(
  before: Picture,
  after: Picture,
  { named, failed, rolloutPolicies }: Circumstances,
): WorkloadChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort(compareText).flatMap((key) => {
    const [was, is] = [before.get(key), after.get(key)];
    const { apiVersion, kind, namespace, name } = ((is ?? was) as Placed).binding.spec.resource;
    const workload = { apiVersion, kind, namespace, name };
    const names = [...new Set([was, is].flatMap((one) => [...(one?.manifests.keys() ?? [])]))].sort(compareText);
    const clusters = names.map((cluster) => clusterChange(cluster, was, is));
    const [previousPolicy, policy] = [was, is].map((one) => one && claimantKeyOf(one.binding));
    const problem = problemOf(is, failed);
    const isNewProblem = problem && (named.has(identityOf(workload)) || problem.reason !== problemOf(was, [])?.reason);
    if (!isNewProblem && previousPolicy === policy && clusters.every(({ change }) => change === 'none')) return [];
    const isEdited = clusters.some(({ change, differences }) => change === 'change' && differences.length > 0);
    return {
      workload,
      policy,
      stagedBy: isEdited ? stagerOf(is?.template, rolloutPolicies) : undefined,
      previousPolicy: previousPolicy === policy ? undefined : previousPolicy,
      problem,
      clusters,
    };
  });
}
