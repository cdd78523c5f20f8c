// Scenes for the marker and the syncer.
import { ResourceBinding } from '@flotilla/kinds/binding';
import { put } from '@flotilla/store';
import { autoscalerFor, federatedHpa as fleetWide } from '../support/autoscalers.ts';
import * as make from '../support/objects.ts';
import { editing, memberNamed, removing, scene, takingDown } from './steps.ts';

export const web = make.deployment('shop', 'web', 6);
export const hpa = autoscalerFor(web, 1, 20);
export const hpaPolicy = make.policy('hpa', hpa, make.on('a', 'b'));
export const webPolicy = make.policy('web', web, { ...make.on('a', 'b'), ...make.evenly });
export const lazyPolicy = { ...webPolicy, spec: { ...webPolicy.spec, activationPreference: 'Lazy' } };
/** It finds no metrics, and so leaves the count as it is. */
export const federatedHpa = fleetWide(web);

/** As the autoscaler on that member would. */
export const scalingOn = (name, replicas) => (world) => {
  const member = memberNamed(world, name);
  const [copy] = member.list('deployments');
  member.put('deployments', { ...copy, spec: { ...copy.spec, replicas } });
};

const retargeting = (name) => editing(hpa, ({ spec }) => (spec.scaleTargetRef.name = name));
const suspendingScheduling = editing(make.bindingOf(web), ({ spec }) => (spec.suspension = { scheduling: true }));

/** As another scheduler that keeps the shares would, which changes no Work. */
function schedulingByHand(world) {
  const binding = world.get(make.bindingOf(web));
  const status = { ...binding.status, schedulerObservedGeneration: binding.metadata.generation };
  return world.objects.write(put(ResourceBinding, binding, { ...binding, status }));
}

export const MEMBER_AUTOSCALER_SCENES = [
  scene("an autoscaler's target", [hpa, hpaPolicy], web, removing(hpaPolicy), hpaPolicy, retargeting('cart')),
  scene(
    "members' own autoscalers",
    [lazyPolicy, web, hpa, hpaPolicy],
    scalingOn('a', 5),
    federatedHpa,
    scalingOn('a', 4),
    removing(federatedHpa),
    takingDown('a', true),
    scalingOn('b', 2),
    takingDown('a', false),
    { ...lazyPolicy, spec: { ...lazyPolicy.spec, placement: make.evenly } },
    scalingOn('b', 6),
    lazyPolicy,
    suspendingScheduling,
    scalingOn('b', 8),
    schedulingByHand,
  ),
];
