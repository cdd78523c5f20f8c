// A plan collects no slices, and so shows none going. This says where a Remedy would take endpoints away.
import { Cluster } from '@flotilla/kinds/cluster';
import { Remedy, remedyApplies, TRAFFIC_CONTROL } from '@flotilla/kinds/remedy';
import { identify, type KubeObject } from '@flotilla/kube';
import type { Sandbox } from '../../server/sandbox/index.ts';

export function notesOnRemedies(sandbox: Pick<Sandbox, 'list'>, applied: readonly KubeObject[]): string[] {
  const named = new Set(applied.map(identify));
  return sandbox.list(Remedy).flatMap((remedy) => {
    const { actions = [] } = remedy.spec;
    if (!named.has(identify(remedy)) || actions.length === 0) return [];
    const clusters = sandbox.list(Cluster).flatMap((one) => (remedyApplies(remedy, one) ? one.metadata.name : []));
    const subject = `Remedy ${remedy.metadata.name}`;
    if (clusters.length === 0) return `${subject} applies to no cluster as they are now.`;
    const effect = actions.includes(TRAFFIC_CONTROL) ? ' Endpoints there are then withdrawn from other clusters.' : '';
    return `${subject} gives ${actions.join(', ')} to ${clusters.sort().join(', ')}.${effect}`;
  });
}
