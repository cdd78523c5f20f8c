import type { Member } from '../fleet.ts';
import type { Attempt } from '../problem.ts';

/** Gives the reason why a cluster cannot be used, or nothing. */
export type Filter = (member: Member, attempt: Attempt) => string | undefined;
