// What an agent needs besides its Works. It is told of no rule for a kind that it does not have.
import { digestOf, FlotillaError } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { customizes } from '@flotilla/kinds/customization';
import { isCalledFor } from '@flotilla/kinds/webhook-configuration';
import { type ObjectType, typeKeyOf, uidOf } from '@flotilla/kube';
import { IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { toJsonBytes, type wire } from '@flotilla/rpc';
import type { Gateway } from '../context.ts';

export const webhooksFor = ({ caches }: Gateway, type: ObjectType) =>
  caches.webhookConfigurations
    .values()
    .flatMap(({ webhooks }) => webhooks)
    .filter((webhook) => isCalledFor(webhook, type));

export function settingsFor(
  gateway: Gateway,
  { metadata, spec }: Cluster,
  types: readonly ObjectType[],
): wire.Settings {
  const { caches, settings } = gateway;
  const identity = caches.identities.get(IDENTITY_NAMESPACE);
  if (!identity) throw new FlotillaError('ServiceUnavailable', 'the api service has not set the control plane up yet');
  const cluster: Cluster = {
    ...typeOf(Cluster),
    metadata: { name: metadata.name, deletionTimestamp: metadata.deletionTimestamp },
    spec: { syncMode: 'Pull', resourceModels: spec.resourceModels },
  };
  const hooked = types
    .filter((type) => webhooksFor(gateway, type).length > 0)
    .sort((a, b) => compareText(typeKeyOf(a), typeKeyOf(b)));
  return {
    controlPlane: uidOf(identity),
    cluster: toJsonBytes(cluster),
    heartbeatIntervalMs: settings.clusterStatusUpdateFrequency,
    customizations: caches.customizations
      .values()
      .filter((one) => types.some((type) => customizes(one, type)))
      .sort((a, b) => compareText(a.metadata.name, b.metadata.name))
      .flatMap((one) => toJsonBytes({ ...one, metadata: { name: one.metadata.name } }) ?? []),
    webhookTypes: hooked.map(typeKeyOf),
    webhookDigest: digestOf(hooked.map((type) => webhooksFor(gateway, type))),
  };
}
