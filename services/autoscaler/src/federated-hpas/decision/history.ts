// What windows and rate limits remember. A proposal is recorded only when it differs, so a steady autoscaler writes nothing.
import { timestamp } from '@flotilla/base';
import type { ScalingHistory } from '@flotilla/kinds/federated-hpa';
import { sumOf } from './observation.ts';

/** Besides those that a rate limit needs, for people to read. */
const RESCALES_KEPT = 10;

type Proposals = NonNullable<ScalingHistory['proposals']>;
export type Rescale = Omit<NonNullable<ScalingHistory['rescales']>[number], 'time'>;

/** It starts with the template's count, so that a new autoscaler waits a whole window before it lowers that. */
export const historyFor = (stored: ScalingHistory | undefined, targetUID: string, replicas: number, now: number) =>
  stored?.targetUID === targetUID ? stored : { targetUID, proposals: [{ time: timestamp(now), replicas }] };

/** Each stands until the next. So the last counts however old it is, and time in which nothing ran ends no window. */
const standingAfter = (proposals: Proposals, start: number) =>
  proposals.filter((_one, index) => !(Date.parse(proposals[index + 1]?.time ?? '') <= start));

export const proposalsSince = ({ proposals = [] }: ScalingHistory, start: number): number[] =>
  standingAfter(proposals, start).map(({ replicas }) => replicas);

export function withProposal(history: ScalingHistory, replicas: number, now: number, windowMs: number): ScalingHistory {
  const { proposals = [] } = history;
  if (proposals.at(-1)?.replicas === replicas) return history;
  return { ...history, proposals: standingAfter([...proposals, { time: timestamp(now), replicas }], now - windowMs) };
}

export const changeSince = ({ rescales = [] }: ScalingHistory, start: number): number =>
  sumOf(rescales.filter(({ time }) => Date.parse(time) > start).map(({ from, to }) => to - from));

export function withRescale(history: ScalingHistory, rescale: Rescale, now: number, periodMs: number): ScalingHistory {
  const all = [...(history.rescales ?? []), { time: timestamp(now), ...rescale }];
  const rescales = all.filter(
    ({ time }, index) => all.length - index <= RESCALES_KEPT || Date.parse(time) > now - periodMs,
  );
  return { ...history, rescales };
}
