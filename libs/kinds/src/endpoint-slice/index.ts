// EndpointSlices that travel between clusters: how they are recorded, copied and withdrawn.
export {
  COLLECTED_FOR,
  type CollectedFor,
  collectedServiceOf,
  collectedSliceIn,
  isCollectedFor,
  marksNaming,
  serviceNamedFor,
  slicesRecordedOn,
} from './collected.ts';
export { copyName, copyOfSlice, SLICE_MANAGERS } from './copy.ts';
export {
  countEndpoints,
  type Endpoint,
  type EndpointSlice,
  servesSlices,
  SERVICE_NAME,
  SLICE_MANAGED_BY,
  type SlicePort,
} from './slice.ts';
export {
  type Provider,
  type ProviderState,
  providerStates,
  withdrawalCauses,
  withdrawalInputsOf,
} from './withdrawal.ts';
