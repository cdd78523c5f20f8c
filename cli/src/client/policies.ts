// What the control plane says of a policy, be it for propagation or for overrides.
import type { Replies } from '@flotilla/api';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { groupKindOf, type ObjectReference, type ObjectType } from '@flotilla/kube';
import type { Api } from './api.ts';

const isAmong = (kinds: readonly ObjectType[]) => (type: ObjectType) =>
  kinds.some((kind) => groupKindOf(kind) === groupKindOf(type));

export const isPropagationPolicy = isAmong(POLICY_KINDS);
export const isOverride = isAmong(OVERRIDE_KINDS);
export const isPolicy = isAmong([...POLICY_KINDS, ...OVERRIDE_KINDS]);

export const explainPolicy = (
  api: Api,
  { namespace, name, ...type }: ObjectReference,
): Promise<Replies['explain-policy']> =>
  api.ask(isOverride(type) ? 'explain-override' : 'explain-policy', { namespace, name });

export const affectedBy = (api: Api, { kind, namespace, name }: ObjectReference): Promise<Replies['affected']> =>
  api.ask('affected', { kind, namespace, name });
