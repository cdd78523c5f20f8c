import type { Kind } from '@flotilla/kube/kind';
import type { Work } from '../work/index.ts';

/** What is left of a withdrawn Work: enough to withdraw it again. It has the Work's uid for a name. */
export const Withdrawal: Kind<Work> = {
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'Withdrawal',
  plural: 'withdrawals',
  namespaced: true,
  schema: {},
  hasStatus: false,
  isInternal: true,
};
