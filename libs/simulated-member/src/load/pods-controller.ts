import { type Change, generationChanged, notOwnWrite, watch } from '@flotilla/controller';
import { identityOf, keyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { DynamicView, type Ports, type StoreController } from '@flotilla/runtime';
import { isLoad, loadsIn } from './load.ts';
import { isSimulated, isWorkload, planPods, simulatedPodsIn } from './pods.ts';

const namespaceOf = ({ object }: Change) => object.metadata.namespace;

/** Gives pods to the workloads that a load names, and to no others. Its keys are namespaces. */
export function podsController({ cache, clock }: Ports<'cache' | 'clock'>, kinds: readonly Kind[]): StoreController {
  const [loads, simulated] = [loadsIn(cache), simulatedPodsIn(cache)];
  const [pods, nodes] = [cache.view(builtIn.Pod), cache.view(builtIn.Node)];
  const objects = new DynamicView(cache, kinds, ({ namespaced }) => namespaced);

  const workloadNamed = (namespace: string, name: string) =>
    objects
      .catalog()
      .stored.flatMap((kind) => objects.find(identityOf({ ...typeOf(kind), namespace, name }))?.object ?? [])
      .find(isWorkload);

  return {
    name: 'pods',
    for: watch(loads.configMaps)
      .when(({ object }) => isLoad(object))
      .to(namespaceOf),
    owns: [
      watch(pods)
        .when(({ object }) => isSimulated(object))
        .when(notOwnWrite)
        .to(namespaceOf),
    ],
    watches: [
      watch(objects.all)
        .when((change) => loads.has(namespaceOf(change)) && isWorkload(change.object) && generationChanged(change))
        .to(namespaceOf),
    ],
    async reconcile(namespace, { commit }) {
      const names = new Set(loads.of(namespace).pods.map(({ workload }) => workload));
      const present = {
        workloads: [...names].flatMap((name) => workloadNamed(namespace, name) ?? []),
        simulated: simulated.get(namespace),
        podNamed: (name: string) => pods.get(keyOf({ namespace, name })),
      };
      await commit(planPods(present, nodes.keys(), clock.now()));
    },
  };
}
