import type { Member } from '../fleet.ts';
import type { Problem } from '../problem.ts';
import { withinAffinity } from './affinity.ts';
import { servesApi } from './api.ts';
import { notAvoided, notEvictedFrom, notTerminating } from './leaving.ts';
import { taintsTolerated } from './taints.ts';
import { hasTopology } from './topology.ts';
import { apartFromItsGroup, withItsGroup } from './workload-affinity.ts';

/** The first that a cluster fails is its reason in the binding's condition. */
const FILTERS = [
  notTerminating,
  servesApi,
  taintsTolerated,
  withinAffinity,
  hasTopology,
  notEvictedFrom,
  notAvoided,
  withItsGroup,
  apartFromItsGroup,
];

export const passesFilters = (member: Member, problem: Problem, term: number): boolean =>
  FILTERS.every((filter) => filter(member, problem, term) === undefined);

export const rejectionsOf = (member: Member, problem: Problem, term: number): string[] =>
  FILTERS.map((filter) => filter(member, problem, term)).filter((reason) => reason !== undefined);
