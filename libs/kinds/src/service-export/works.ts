import { groupKindOf, keyOf } from '@flotilla/kube';
import { destinationOf, manifestsOf, type Work } from '../work/index.ts';
import { ServiceExport } from './kind.ts';

/** The key of the service whose export this Work delivers, if it delivers one. */
export function exportedServiceOf(work: Work): string | undefined {
  const [manifest] = manifestsOf(work);
  const isExport = manifest?.kind === ServiceExport.kind && groupKindOf(manifest) === groupKindOf(ServiceExport);
  return isExport && destinationOf(work) ? keyOf(manifest.metadata) : undefined;
}
