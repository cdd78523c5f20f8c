import { ignoring } from '@flotilla/base';
import type { ObjectReference } from '@flotilla/kube';
import { type Api, poll } from '../../client/api.ts';
import { affectedBy } from '../../client/policies.ts';

const CLAIM_TIMEOUT_MS = 3000;
const POLL_INTERVAL_MS = 20;

/**
 * Waits for the detector to act on a policy, so that which of two gets a template does not depend on how fast they are
 * sent. False if the detector gets no further.
 */
export async function awaitClaims(api: Api, policy: ObjectReference): Promise<boolean> {
  const unsettled = async () =>
    (await affectedBy(api, policy).catch(ignoring('Forbidden', 'NotFound')))?.unsettled ?? 0;
  for (let left = await unsettled(); left > 0;) {
    const before = left;
    if (!(await poll(CLAIM_TIMEOUT_MS, async () => (left = await unsettled()) < before, POLL_INTERVAL_MS))) {
      return false;
    }
  }
  return true;
}
