import type { Member } from '../fleet.ts';
import type { Problem } from '../problem.ts';
import { withinAffinity } from './affinity.ts';
import { servesApi } from './api.ts';
import type { Check, Rejection } from './filter.ts';
import { notAvoided, notEvictedFrom, notTerminating } from './leaving.ts';
import { takesNamespace } from './namespace.ts';
import { taintsTolerated } from './taints.ts';
import { hasTopology } from './topology.ts';
import { apartFromItsGroup, withItsGroup } from './workload-affinity.ts';

/** The first that a cluster fails is its reason in the binding's condition. */
const FILTERS = [
  notTerminating,
  servesApi,
  takesNamespace,
  taintsTolerated,
  withinAffinity,
  hasTopology,
  notEvictedFrom,
  notAvoided,
  withItsGroup,
  apartFromItsGroup,
];

export const checksFor = (problem: Problem, term: number): Check[] =>
  FILTERS.map((filter) => filter(problem, term)).filter((check) => check !== undefined);

export function passes(member: Member, checks: readonly Check[]): boolean {
  for (const check of checks) if (check(member) !== undefined) return false;
  return true;
}

export const rejectionsOf = (member: Member, checks: readonly Check[]): Rejection[] =>
  checks.map((check) => check(member)).filter((reason) => reason !== undefined);
