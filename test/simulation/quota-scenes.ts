// Scenes for FederatedResourceQuota.
import * as make from '../support/objects.ts';
import { cart, editing, removing, scene, tainting, web } from './steps.ts';

const { on, policy } = make;
const team = (overall, assignments) => make.quota('shop', 'team', overall, assignments);
const local = make.resourceQuota('shop', 'team', { cpu: '7' });
const requesting = (cpu) => make.replacing('/spec/template/spec/containers/0/resources/requests/cpu', cpu);
const returning = make.withMetadata(policy('web', web, on('a', 'b')), {
  annotations: { 'flotilla.dev/failback-after': '1s' },
});

export const QUOTA_SCENES = [
  scene(
    'a quota fills up',
    [web, policy('web', web, on('a')), make.override('web', web, requesting('2'))],
    team({ cpu: '5' }),
    [cart, policy('cart', cart, on('a'))],
    make.override('web', web, requesting('1')),
    editing(web, ({ spec }) => (spec.template.spec.containers[0].resources.limits = { cpu: '2' })),
    editing(make.bindingOf(web), ({ spec }) => delete spec.replicaRequirements.resourceLimits),
    team({ 'limits.cpu': '9' }),
  ),
  scene(
    'a failback waits for a quota',
    [team({ cpu: '4' }), web, returning],
    tainting('a', 'NoExecute'),
    team({ cpu: '2' }),
    tainting('a'),
    team({ cpu: '4' }),
  ),
  scene(
    'static assignments',
    [local, policy('local', local, on('a'))],
    team({ cpu: '5' }, { a: { cpu: '1' }, d: { cpu: '1' } }),
    removing(local),
    make.cluster('d', { syncMode: 'Push' }),
  ),
];
