// Members are read with Flotilla's rights, so this decides which of their namespaces a caller's rights here extend to.
import { actionOn, type Authorizer } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { type Exclusions, whyNotPropagated } from '@flotilla/kinds/template';
import { builtIn } from '@flotilla/kube/built-in';
import type { ExtensionRequest } from '@flotilla/kube-server';
import type { Cache } from '@flotilla/runtime';

/** Throws if the request's own namespace is hidden. Otherwise it gives the test for the namespace of each item. */
export type Visibility = (request: ExtensionRequest) => (namespace: string | undefined) => boolean;

/**
 * A namespace that the control plane propagates from is the same namespace on every member. Any other, such as
 * `kube-system`, is each member's own, and only for those who may see the fleet.
 */
export function namespaceVisibility(cache: Cache, authorizer: Authorizer, exclusions: Exclusions): Visibility {
  const namespaces = cache.view(builtIn.Namespace);
  function isFleetWide(name: string): boolean {
    const namespace = namespaces.get(name);
    const bare = namespace && { ...namespace, metadata: { name } };
    return bare !== undefined && !whyNotPropagated(bare, { ...exclusions, apis: [] });
  }

  return ({ caller, namespace: asked }) => {
    const seesFleet = authorizer.allows(caller, actionOn('list', Cluster));
    if (asked && !seesFleet && !isFleetWide(asked)) {
      throw new FlotillaError(
        'Forbidden',
        `namespace "${asked}" is each member's own: its metrics also need the right to list clusters`,
      );
    }
    return (namespace) => !namespace || (asked ? namespace === asked : seesFleet || isFleetWide(namespace));
  };
}
