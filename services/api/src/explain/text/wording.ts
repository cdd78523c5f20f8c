import type { Reason, ReasonCode } from '@flotilla/assess';
import type { ObjectReference } from '@flotilla/kube';

/** One reason in words. */
export interface Words {
  /** For a row of a list. */
  readonly summary: string;
  /** For an explanation: whole sentences. */
  readonly message: string;
  readonly advice?: string;
}

export type ReasonWith<Code extends ReasonCode> = Reason & { readonly code: Code };

export type Wording = {
  readonly [Code in ReasonCode]: (reason: ReasonWith<Code>, workload: ObjectReference) => Words;
};
