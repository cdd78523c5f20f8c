import type { Figures } from '@flotilla/kinds/federated-hpa';
import { formatCanonically, MILLI } from '@flotilla/kube/resources';
import type { HpaSettings } from '../../settings.ts';

/** What one metric asks for, or why it cannot say. */
export type Proposal = { readonly replicas: number; readonly current: Figures } | { readonly fault: string };

export interface ProposalContext {
  /** The template's. */
  readonly replicas: number;
  /** Of a metric's figure over its target. */
  readonly isTolerated: (ratio: number) => boolean;
  readonly settings: HpaSettings;
  readonly now: number;
}

export const quantityOf = (thousandths: number): string => formatCanonically(BigInt(thousandths) * MILLI, 'decimal');
