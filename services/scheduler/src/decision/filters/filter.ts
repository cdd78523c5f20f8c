import type { Member } from '../fleet.ts';
import type { Problem } from '../problem.ts';

/** Gives the reason why a cluster cannot be used, or nothing. */
export type Check = (member: Member) => string | undefined;

/** One rule, for a problem under the affinity term at this index. It gives no check if it has no bearing on that. */
export type Filter = (problem: Problem, term: number) => Check | undefined;
