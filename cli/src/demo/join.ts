import { admit, builtIn, Cluster, FlotillaError, own, typeOf } from '@flotilla/model';
import type { SimulatedMember } from '@flotilla/simulated-member';
import { type Objects, put, retryingRaces } from '@flotilla/store';

const SIMULATED = 'flotilla.dev/simulated';

/** Registers a simulated member as a user would a real one. Its address and credentials are new at each start. */
export function joinSimulated(
  objects: Objects,
  name: string,
  { server, ca, token }: SimulatedMember['endpoint'],
): Promise<unknown> {
  const secretRef = { namespace: 'karmada-cluster', name: `simulated-${name}` };
  return retryingRaces(async () => {
    const [cluster, secret] = await Promise.all([
      objects.get(Cluster, { name }),
      objects.get(builtIn.Secret, secretRef),
    ]);
    if (cluster && own(cluster.metadata.labels, SIMULATED) !== 'true') {
      throw new FlotillaError('BadRequest', `cluster "${name}" is a real one: give the demo a --data-dir of its own`);
    }
    const base =
      cluster ??
      admit(Cluster, { metadata: { name, labels: { [SIMULATED]: 'true' } }, spec: { syncMode: 'Push' } }).object;
    const data = { caBundle: btoa(ca), token: btoa(token) };
    return objects.commit([
      put(builtIn.Secret, secret, { ...typeOf(builtIn.Secret), metadata: secretRef, ...secret, data }),
      put(Cluster, cluster, { ...base, spec: { ...base.spec, apiEndpoint: server, secretRef } }),
    ]);
  });
}
