import type { Member } from '../fleet.ts';
import type { Attempt } from '../problem.ts';
import { withinAffinity } from './affinity.ts';
import { servesApi } from './api.ts';
import { notEvictedFrom, notTerminating } from './leaving.ts';
import { taintsTolerated } from './taints.ts';

/** The first that a cluster fails is its reason in the binding's condition. */
const FILTERS = [notTerminating, servesApi, taintsTolerated, withinAffinity, notEvictedFrom];

export const rejectionsOf = (member: Member, attempt: Attempt): string[] =>
  FILTERS.map((filter) => filter(member, attempt)).filter((reason) => reason !== undefined);
