import { actionOn } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { keyOf, type KubeObject, type ObjectName } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { listingBindingsOf } from './rights.ts';

export const policyName = {
  namespace: Type.Optional(
    Type.String({ description: 'If that has no policy of this name, a cluster-wide one is meant' }),
  ),
  name: Type.String({ minLength: 1 }),
};

/** The policy of one of these twin kinds, for a caller who may read it and the bindings that it bears on. */
export function namedPolicy<T extends KubeObject>(
  kinds: readonly Kind<T>[],
  stored: { get(key: string): T | undefined },
  { namespace, name }: ObjectName,
  { require, allows }: QueryContext,
): T {
  const reading = (one: ObjectName) =>
    kinds.filter(({ namespaced }) => namespaced === Boolean(one.namespace)).map((kind) => actionOn('get', kind, one));
  const asked = { namespace: namespace || undefined, name };
  const policy = stored.get(keyOf(asked)) ?? (reading({ name }).every(allows) ? stored.get(name) : undefined);
  const { metadata = asked } = policy ?? {};
  reading(metadata).forEach(require);
  if (!policy) throw new FlotillaError('NotFound', `there is no policy "${keyOf(asked)}"`);
  require(listingBindingsOf(metadata));
  if (!metadata.namespace) require(actionOn('list', ResourceBinding, {}));
  return policy;
}
