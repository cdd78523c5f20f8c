// Keeps a list of tens of thousands of workloads cheap: one is assessed again only once an input has changed, and its
// row has all that a list filters and sorts by. Merely reading that from the cached objects would take a third of a second.
import { assessWorkload, type Fleet, type State, STATES, type WorkloadInputs } from '@flotilla/assess';
import { jsonEqual } from '@flotilla/base/json';
import { changed, versionsIn } from '@flotilla/controller';
import type { Binding } from '@flotilla/kinds/binding';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import { isNamespace } from '@flotilla/kinds/template';
import { bindingKeyOf, manifestsOf } from '@flotilla/kinds/work';
import {
  groupKindOf,
  identify,
  identityOf,
  isTerminating,
  keyOf,
  type KubeObject,
  type ObjectReference,
  referenceTo,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isTemplateKind, type Kind, typeOf } from '@flotilla/kube/kind';
import { bindingsOn } from '../admin/holdings.ts';
import { type Listers, policyKeyOf } from '../admin/listers.ts';
import { searchTextOf } from '../admin/text-filter.ts';

/** A binding, or a template that runs pods and has none. */
export interface WorkloadRow {
  readonly workload: ObjectReference;
  readonly binding?: Binding;
  /** Of the binding, or else of the template. Empty if that is cluster-scoped. */
  readonly namespace: string;
  readonly state: State;
  /** What needs attention comes first. */
  readonly order: string;
  readonly searchText: string;
}

type InputsOf = (workload: ObjectReference, binding: Binding | undefined) => WorkloadInputs;

const RUN_PODS = ['DaemonSet.apps', 'Job.batch', 'CronJob.batch'];

/** Anything else, such as a ConfigMap, may well be meant to stay on the control plane. */
const runsPods = (kind: Kind | undefined): boolean =>
  kind !== undefined && isTemplateKind(kind) && (kind.scale !== undefined || RUN_PODS.includes(groupKindOf(kind)));

/** Not its status, which changes with each template that it gains, and bears on none of the others. */
const policyChanged = changed((policy: Policy) => [policy.spec, isTerminating(policy)]);

/** Its holder selects its template. No other policy bears on such a workload, nor any cluster but its own. */
const isHeld = ({ workload, binding, policy }: WorkloadInputs): boolean =>
  !!binding && !!policy && keyOf(policy.metadata) === policyKeyOf(binding) && !isNamespace(workload);

/** Nothing if more has changed than the states of some clusters. */
function changedClusters(before: Fleet, after: Fleet): string[] | undefined {
  const changed = [...after.clusters].filter(([name, cluster]) => !jsonEqual(cluster, before.clusters.get(name)));
  const isSameFleet =
    jsonEqual(after.servicesDown, before.servicesDown) &&
    after.clusters.size === before.clusters.size &&
    changed.every(([name, { isPull }]) => before.clusters.has(name) && before.clusters.get(name)?.isPull === isPull);
  return isSameFleet ? changed.map(([name]) => name) : undefined;
}

function rowOf(inputs: WorkloadInputs): WorkloadRow {
  const [{ workload, binding }, { state }] = [inputs, assessWorkload(inputs)];
  return {
    workload,
    binding,
    namespace: (binding?.metadata ?? workload).namespace ?? '',
    state,
    order: [STATES.indexOf(state), keyOf(workload), groupKindOf(workload), binding?.metadata.name].join(' '),
    searchText: searchTextOf(workload),
  };
}

/** By the identity of the template, which submitted bindings can share. */
export class WorkloadTable {
  readonly #rows = new Map<string, readonly WorkloadRow[]>();
  readonly #outdated = new Set<string>();
  readonly #unheld = new Set<string>();
  #fleet?: Fleet;

  constructor(private readonly listers: Listers) {
    const { bindings, bindingsByPolicy, allObjects, snapshots, works } = listers;
    const { policies, definitions, multiClusterServices } = listers;
    allObjects.all.subscribe(({ object }) => this.#outdateTemplate(object));
    bindings.subscribe((change) => this.#outdate(versionsIn(change)));
    snapshots.subscribe(({ key }) => this.#outdate([bindings.get(key)]));
    works.subscribe(({ object: work }) => {
      this.#outdate([bindings.get(bindingKeyOf(work) ?? '')]);
      // A Namespace's Works belong to no binding.
      for (const namespace of manifestsOf(work).filter(isNamespace)) this.#outdateTemplate(namespace);
    });
    policies.subscribe((change) => {
      if (!policyChanged(change)) return;
      this.#outdate(bindingsByPolicy.get(change.key));
      this.#outdateUnheld();
    });
    multiClusterServices.subscribe(({ object }) => this.#outdateTemplate({ ...object, ...typeOf(builtIn.Service) }));
    // The next request then starts afresh.
    definitions.subscribe(() => (this.#fleet = undefined));
  }

  /** The workloads that have changed since they were last assessed. */
  get outdated(): ReadonlySet<string> {
    return this.#outdated;
  }

  /**
   * Each request brings the fleet as it finds it, since a service that stops changes no object. In a large fleet some
   * cluster is always changing, and that must not cost the rows of all the others' workloads.
   */
  adopt(fleet: Fleet): void {
    const before = this.#fleet;
    this.#fleet = fleet;
    const changed = before && changedClusters(before, fleet);
    if (!changed) this.#outdateAll();
    else if (changed.length > 0) {
      for (const name of changed) this.#outdate([...bindingsOn(name, this.listers).keys()]);
      this.#outdateUnheld();
    }
  }

  rowsOf(identity: string, inputsOf: InputsOf): readonly WorkloadRow[] {
    if (this.#outdated.delete(identity)) this.#assess(identity, inputsOf);
    return this.#rows.get(identity) ?? [];
  }

  all(inputsOf: InputsOf): WorkloadRow[] {
    for (const identity of this.#outdated) this.rowsOf(identity, inputsOf);
    const all: WorkloadRow[] = [];
    for (const rows of this.#rows.values()) all.push(...rows);
    return all;
  }

  #assess(identity: string, inputsOf: InputsOf): void {
    const bindings = this.listers.bindingsByTemplate.get(identity);
    const unbound = bindings.length === 0 ? this.listers.allObjects.find(identity) : undefined;
    const inputs = (
      unbound && runsPods(unbound.kind)
        ? [inputsOf(referenceTo(unbound.object), undefined)]
        : bindings.map((binding) => inputsOf(binding.spec.resource, binding))
    )
      // A request that has waited for its turn has an older fleet than the one that the next is compared with.
      .map((one) => ({ ...one, fleet: this.#fleet ?? one.fleet }));
    if (inputs.length > 0) this.#rows.set(identity, inputs.map(rowOf));
    else this.#rows.delete(identity);
    if (inputs.every(isHeld)) this.#unheld.delete(identity);
    else this.#unheld.add(identity);
  }

  #outdate(bindings: readonly (Binding | undefined)[]): void {
    for (const binding of bindings) if (binding) this.#outdated.add(identityOf(binding.spec.resource));
  }

  #outdateTemplate(object: KubeObject): void {
    const identity = identify(object);
    if (this.#rows.has(identity) || runsPods(this.listers.allObjects.kindOf(object))) this.#outdated.add(identity);
  }

  #outdateUnheld(): void {
    for (const identity of this.#unheld) this.#outdated.add(identity);
    this.#unheld.clear();
  }

  #outdateAll(): void {
    const { bindingsByTemplate, allObjects, objectsOf } = this.listers;
    const templates = allObjects.catalog().stored.filter(runsPods).flatMap(objectsOf);
    for (const identity of [...this.#rows.keys(), ...bindingsByTemplate.values(), ...templates.map(identify)]) {
      this.#outdated.add(identity);
    }
  }
}
