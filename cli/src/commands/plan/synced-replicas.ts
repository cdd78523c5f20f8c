// An edit of replicas does not last if the template follows what its copies are scaled to.
import { ignoring } from '@flotilla/base';
import { isDivided } from '@flotilla/kinds/binding';
import { retainsReplicas } from '@flotilla/kinds/template';
import { groupKindOf, identityOf, type ObjectReference } from '@flotilla/kube';
import type { Api } from '../../client/api.ts';
import type { Sandbox } from '../../server/sandbox/index.ts';
import { withNamespace } from '../../terminal/output.ts';
import type { FleetState } from './fleet-state.ts';

/** The control plane is asked, since only it knows whether its syncer is turned on. */
async function isSynced(live: Api, workload: ObjectReference): Promise<boolean> {
  const { namespace, name } = workload;
  const explanation = await live
    .ask('explain', { kind: groupKindOf(workload), namespace, name })
    .catch(ignoring('Forbidden'));
  return explanation?.findings.some(({ reason }) => reason === 'ReplicasSynced') ?? false;
}

export async function notesOnSyncedReplicas(
  live: Api,
  sandbox: Pick<Sandbox, 'findTemplate'>,
  before: FleetState,
  after: FleetState,
): Promise<string[]> {
  const notes = [];
  for (const [key, { workload, binding }] of after) {
    const [was, is] = [before.get(key)?.binding?.spec.replicas, binding?.spec.replicas];
    if (!binding || !was || !is || was === is || !isDivided(binding)) continue;
    const template = sandbox.findTemplate(identityOf(workload));
    if (!template || !retainsReplicas(template) || !(await isSynced(live, workload))) continue;
    const note = `Its replicas follow what its copies are scaled to, so ${is} would be set back to their sum. Setting them by server-side apply, as \`flotilla apply\` does, would stop that.`;
    notes.push(`${withNamespace(workload)}: ${note}`);
  }
  return notes;
}
