import type { RejectionCode } from '@flotilla/kinds/binding';
import type { Member } from '../fleet.ts';
import type { Problem } from '../problem.ts';

export interface Rejection {
  readonly code: RejectionCode;
  /** What follows the cluster's name in a sentence. */
  readonly phrase: string;
}

export const describeRejection = ({ phrase }: Rejection): string => `cluster(s) ${phrase}`;

/** Gives the reason why a cluster cannot be used, or nothing. */
export type Check = (member: Member) => Rejection | undefined;

/** One rule, for a problem under the affinity term at this index. It gives no check if it has no bearing on that. */
export type Filter = (problem: Problem, term: number) => Check | undefined;
