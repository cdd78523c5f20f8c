import { clusterOf, manifestsOf } from '@flotilla/kinds/work';
import * as make from '../support/objects.ts';
import { multiClusterService, sliceOf } from '../support/services.ts';
import { editing, memberNamed, removing, scene, tainting } from './steps.ts';

const api = make.service('shop', 'api');
const inTheWay = sliceOf(make.service('shop', 'other'), 'b-api-1');

const serving =
  (cluster, ...addresses) =>
  (world) =>
    void memberNamed(world, cluster).put('endpointslices', sliceOf(api, 'api-1', ...addresses));

const removingSliceWork = (cluster) => (world) =>
  world.remove(
    world.list('Work').find((work) => clusterOf(work) === cluster && manifestsOf(work)[0].kind === 'EndpointSlice'),
  );

export const SERVICE_SCENES = [
  scene(
    'a MultiClusterService',
    multiClusterService(api, ['a', 'b'], ['c']),
    api,
    serving('a', '10.1.0.1'),
    serving('b', '10.2.0.1'),
    removingSliceWork('a'),
    removingSliceWork('c'),
    tainting('a', 'NoExecute'),
    multiClusterService(api, ['a', 'b']),
    make.cluster('d', { syncMode: 'Push' }),
    editing(make.cluster('d'), (cluster, { get }) => {
      cluster.status.apiEnablements = get(make.cluster('a')).status.apiEnablements;
    }),
    removing(multiClusterService(api)),
  ),
  scene(
    "a MultiClusterService's status",
    multiClusterService(api, ['nowhere'], ['nowhere']),
    make.withMetadata(api, { labels: { 'resourcetemplate.karmada.io/claimed-by': 'someone' } }),
    editing(api, ({ metadata }) => (metadata.labels = {})),
    serving('a', '10.1.0.1'),
    serving('b', '10.2.0.1'),
    (world) => void memberNamed(world, 'a').put('endpointslices', inTheWay),
    multiClusterService(api, ['a', 'b'], ['a']),
    (world) => {
      memberNamed(world, 'a').remove('endpointslices', inTheWay);
      return world.time.pass(30_000);
    },
    tainting('a', 'NoExecute'),
    serving('b', '127.0.0.1'),
  ),
];
