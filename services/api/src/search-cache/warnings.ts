import { actionOn, type Authorizer, type Caller } from '@flotilla/auth';
import { isRegistered, ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { groupKindOf } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { Gap } from '../members/fan-out.ts';
import { abridged, gapWarnings } from '../members/gap-warnings.ts';

export interface Shortfall {
  readonly kind: Kind;
  readonly gaps: readonly Gap[];
  readonly stale: readonly string[];
  /** The control plane lets the caller through to some cluster. */
  readonly reachesSome: boolean;
}

/** All that an answer lacks. */
export function warningsFor(
  { kind, gaps, stale, reachesSome }: Shortfall,
  registries: readonly ResourceRegistry[],
  authorizer: Authorizer,
  caller: Caller,
): string[] {
  const isUnregistered =
    !isRegistered(registries, kind) && authorizer.allows(caller, actionOn('list', ResourceRegistry));
  return [
    !reachesSome && 'you may read no cluster: the cache also needs the right to get clusters/proxy',
    isUnregistered && `no ResourceRegistry selects ${kind.apiVersion} ${kind.kind}`,
    ...gapWarnings(gaps),
    stale.length > 0 && `the answer may be out of date for ${abridged(stale)} (the cache has lost its watch)`,
    groupKindOf(kind) === 'Secret.' && 'the cache has no values of Secrets, and few of their annotations',
  ].filter((warning) => warning !== false);
}
