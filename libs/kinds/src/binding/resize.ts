// Under a quota, an edit that changes what a replica needs takes three writes. The detector proposes it in
// `spec.pendingResize`, and keeps the old snapshot. The scheduler admits it, together with the new shares. The detector
// then takes the new snapshot, and removes the proposal. So Works are rendered only from what was admitted.
import { jsonEqual } from '@flotilla/base/json';
import type { Binding } from './schema.ts';

export type Size = NonNullable<Binding['spec']['pendingResize']>;

export const sizeIn = ({ replicas, replicaRequirements, components }: Size): Size => ({
  replicas,
  replicaRequirements,
  components,
});

/** The binding as it would be with its proposal admitted. */
export const resized = (binding: Binding): Binding =>
  binding.spec.pendingResize
    ? { ...binding, spec: { ...binding.spec, ...sizeIn(binding.spec.pendingResize) } }
    : binding;

/** Its shares are already those for the new size, and its snapshot is still of the old one. */
export const awaitsSnapshot = ({ spec }: Binding): boolean =>
  spec.pendingResize !== undefined && jsonEqual(sizeIn(spec.pendingResize), sizeIn(spec));

/** Its snapshot stays behind its template for as long as the quota has no room. */
export const isEditRefused = ({ spec, status }: Binding): boolean =>
  spec.pendingResize !== undefined && status?.quotaExceeded !== undefined;
