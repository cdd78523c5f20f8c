// Keeps a list of tens of thousands of workloads cheap: a binding is assessed again only once an input has changed.
import { assessWorkload, type Fleet, type State, type WorkloadInputs } from '@flotilla/assess';
import { jsonEqual } from '@flotilla/base/json';
import { changed } from '@flotilla/controller';
import type { Binding } from '@flotilla/kinds/binding';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import { isNamespace } from '@flotilla/kinds/template';
import { bindingKeyOf, manifestsOf } from '@flotilla/kinds/work';
import { identify, isTerminating, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { bindingsOn } from '../admin/holdings.ts';
import { type Listers, policyKeyOf } from '../admin/listers.ts';

/** Not its status, which changes with each template that it gains, and bears on none of the others. */
const policyChanged = changed((policy: Policy) => [policy.spec, isTerminating(policy)]);

/** A cached object is replaced and never changed, so the binding's own changes need no watch. */
export class StateCache {
  /** Of the bindings whose holder selects their template. No other policy bears on those, nor any cluster but their own. */
  #held = new WeakMap<Binding, State>();
  #others = new WeakMap<Binding, State>();
  #fleet?: Fleet;

  constructor(private readonly listers: Listers) {
    const { bindings, bindingsByTemplate, bindingsByPolicy, allObjects, snapshots, works } = listers;
    const { policies, definitions, multiClusterServices } = listers;
    const forgetBoundTo = (template: KubeObject) => this.#forget(bindingsByTemplate.get(identify(template)));
    allObjects.all.subscribe(({ object }) => forgetBoundTo(object));
    snapshots.subscribe(({ key }) => this.#forget([bindings.get(key)]));
    works.subscribe(({ object: work }) => {
      this.#forget([bindings.get(bindingKeyOf(work) ?? '')]);
      // A Namespace's Works belong to no binding.
      manifestsOf(work).filter(isNamespace).forEach(forgetBoundTo);
    });
    policies.subscribe((change) => {
      if (!policyChanged(change)) return;
      this.#forget(bindingsByPolicy.get(change.key));
      this.#others = new WeakMap();
    });
    multiClusterServices.subscribe(({ object }) => forgetBoundTo({ ...object, ...typeOf(builtIn.Service) }));
    definitions.subscribe(() => this.#clear());
  }

  /** Each request brings the fleet as it finds it, since a service that stops changes no object. */
  stateOf(binding: Binding, fleet: Fleet, inputsOf: () => WorkloadInputs): State {
    if (fleet !== this.#fleet) this.#adopt(fleet);
    const known = this.#held.get(binding) ?? this.#others.get(binding);
    if (known) return known;
    const inputs = inputsOf();
    const { state } = assessWorkload(inputs);
    const isHeld =
      inputs.policy && keyOf(inputs.policy.metadata) === policyKeyOf(binding) && !isNamespace(inputs.workload);
    (isHeld ? this.#held : this.#others).set(binding, state);
    return state;
  }

  knows(binding: Binding): boolean {
    return this.#held.has(binding) || this.#others.has(binding);
  }

  /** In a large fleet some cluster is always changing, and that must not cost the states of all the others' workloads. */
  #adopt(fleet: Fleet): void {
    const before = this.#fleet;
    this.#fleet = fleet;
    if (!before) return;
    const changed = [...fleet.clusters].filter(([name, cluster]) => !jsonEqual(cluster, before.clusters.get(name)));
    const isSameFleet =
      jsonEqual(fleet.servicesDown, before.servicesDown) &&
      fleet.clusters.size === before.clusters.size &&
      changed.every(([name, { isPull }]) => before.clusters.has(name) && before.clusters.get(name)?.isPull === isPull);
    if (!isSameFleet) this.#clear();
    else if (changed.length > 0) {
      for (const [name] of changed) this.#forget([...bindingsOn(name, this.listers).keys()]);
      this.#others = new WeakMap();
    }
  }

  #forget(bindings: readonly (Binding | undefined)[]): void {
    for (const binding of bindings.filter((one) => one !== undefined)) {
      this.#held.delete(binding);
      this.#others.delete(binding);
    }
  }

  #clear(): void {
    this.#held = new WeakMap();
    this.#others = new WeakMap();
  }
}
