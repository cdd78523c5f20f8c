import type { Cluster } from '@flotilla/kinds/cluster';
import type { Customization } from '@flotilla/kinds/customization';
import { fromJsonBytes, type wire } from '@flotilla/rpc/agent';

/** The proto's `Settings`, as JSON. */
export interface Settings extends Required<Omit<wire.Settings, 'cluster' | 'customizations'>> {
  readonly cluster: Cluster;
  readonly customizations: readonly Customization[];
}

export const settingsFrom = (sent: wire.Settings): Settings => ({
  controlPlane: sent.controlPlane ?? '',
  cluster: fromJsonBytes(sent.cluster) as Cluster,
  heartbeatIntervalMs: sent.heartbeatIntervalMs ?? 0,
  customizations: (sent.customizations ?? []).map((bytes) => fromJsonBytes(bytes) as Customization),
  webhookTypes: sent.webhookTypes ?? [],
  webhookDigest: sent.webhookDigest ?? '',
});
