import type { Member } from '../fleet.ts';
import type { Problem } from '../problem.ts';

/** Gives the reason why a cluster cannot be used under the affinity term at this index, or nothing. */
export type Filter = (member: Member, problem: Problem, term: number) => string | undefined;
