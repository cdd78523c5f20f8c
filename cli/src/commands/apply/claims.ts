import { ignoring } from '@flotilla/base';
import type { ObjectReference } from '@flotilla/kube';
import { type Api, poll } from '../../client/api.ts';
import { affectedBy } from '../../client/policies.ts';

const PATIENCE = 3000;
const INTERVAL = 20;

/**
 * Waits for the detector to act on a policy, so that which of two gets a template does not depend on how fast they are
 * sent. False if the detector gets no further.
 */
export async function awaitClaims(api: Api, policy: ObjectReference): Promise<boolean> {
  const unsettled = async () =>
    (await affectedBy(api, policy).catch(ignoring('Forbidden', 'NotFound')))?.unsettled ?? 0;
  for (let left = await unsettled(); left > 0;) {
    const before = left;
    if (!(await poll(PATIENCE, async () => (left = await unsettled()) < before, INTERVAL))) return false;
  }
  return true;
}
