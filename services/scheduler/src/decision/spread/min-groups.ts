import type { Shares } from '@flotilla/base';
import { heedsRoom } from '@flotilla/kinds/placement';
import type { Candidate } from '../candidates.ts';
import type { Problem } from '../problem.ts';
import { boundsOf } from './bounds.ts';

/** The replicas in each group under one constraint. Only groups that have some are counted. */
class Tally {
  readonly #replicas = new Map<string | undefined, number>();

  constructor(
    readonly min: number,
    private readonly groupOf: (candidate: Candidate) => string | undefined,
  ) {}

  get groups(): number {
    return this.#replicas.size;
  }

  with(candidate: Candidate): number {
    return this.#replicas.get(this.groupOf(candidate)) ?? 0;
  }

  add(candidate: Candidate, replicas: number): void {
    const now = this.with(candidate) + replicas;
    if (now > 0) this.#replicas.set(this.groupOf(candidate), now);
    else this.#replicas.delete(this.groupOf(candidate));
  }

  /** How moving one replica changes the number of groups. */
  changeBy(donor: Candidate, receiver: Candidate): number {
    if (this.groupOf(donor) === this.groupOf(receiver)) return 0;
    return Number(this.with(receiver) === 0) - Number(this.with(donor) === 1);
  }
}

/** Moves replicas from the largest shares to empty groups until each `minGroups` is met, or none can be spared. */
export function reachMinGroups(divided: Shares, selected: readonly Candidate[], problem: Problem): Shares {
  if (!problem.placement.spreadConstraints?.some(({ minGroups = 1 }) => minGroups > 1)) return divided;
  const bounds = boundsOf(problem);
  const shares = new Tally(bounds.clusters.min, ({ name }) => name);
  const tallies = [...bounds.groups.map(({ min }, index) => new Tally(min, ({ groups }) => groups[index])), shares];
  const add = (candidate: Candidate, replicas: number) => tallies.forEach((tally) => tally.add(candidate, replicas));
  for (const candidate of selected) add(candidate, divided.get(candidate.name) ?? 0);

  function donorFor(receiver: Candidate, lacking: Tally): Candidate | undefined {
    const canSpare = (donor: Candidate) =>
      lacking.changeBy(donor, receiver) > 0 &&
      tallies.every((tally) => tally.groups + tally.changeBy(donor, receiver) >= Math.min(tally.groups, tally.min));
    let [donor, largest]: [Candidate | undefined, number] = [undefined, 0];
    for (const one of selected.toReversed()) {
      if (shares.with(one) > largest && canSpare(one)) [donor, largest] = [one, shares.with(one)];
    }
    return donor;
  }

  const receivers = selected.filter(({ total }) => total > 0 || !heedsRoom(problem.strategy));
  for (const tally of tallies) {
    for (const receiver of receivers) {
      const donor = tally.groups < tally.min && tally.with(receiver) === 0 ? donorFor(receiver, tally) : undefined;
      if (!donor) continue;
      add(donor, -1);
      add(receiver, 1);
    }
  }
  return new Map(selected.map((one) => [one.name, shares.with(one)]));
}
