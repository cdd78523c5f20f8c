// Scenes of members' ResourceQuotas.
import { newQuotaReport, QuotaReport } from '@flotilla/kinds/quota-report';
import { create } from '@flotilla/store';
import * as make from '../support/objects.ts';
import { memberNamed, removing, scene, takingDown, web } from './steps.ts';

const { byRoom, on, policy, withMetadata } = make;

const limiting = (cluster, pods) => (world) =>
  void memberNamed(world, cluster).put('resourcequotas', make.resourceQuota('shop', 'pods', { pods }));

const failingBack = withMetadata(policy('web', web, { ...make.inOrder('a', 'b'), ...byRoom }), {
  annotations: { 'flotilla.dev/failback-after': '1s' },
});

export const MEMBER_QUOTA_SCENES = [
  scene(
    "a member's quota is raised, and the member leaves",
    limiting('a', 1),
    [web, policy('web', web, { ...on('a'), ...byRoom })],
    limiting('a', 2),
    takingDown('a', true),
    removing(make.cluster('a')),
    ({ objects }) => objects.write(create(QuotaReport, newQuotaReport('gone', 'shop', [{ name: 'late', hard: {} }]))),
  ),
  scene('failback to a cluster whose quota is raised', limiting('a', 1), [web, failingBack], limiting('a', 2)),
  {
    // A probe would make up for a missing watch, so this does not wait for one.
    quietMs: 1000,
    ...scene('a new quota', limiting('a', 1)),
  },
];
