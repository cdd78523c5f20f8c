import { timestamp } from '@flotilla/base';
import type { Static } from '@sinclair/typebox';
import { described, int64, list, oneOf, struct, text, time } from './schema/builders.ts';

const condition = struct(
  {
    type: described('What the condition is about.', text),
    status: described('Whether it holds.', oneOf('True', 'False', 'Unknown')),
    reason: described('Why it has that status, as one word for programs to match.', text),
    message: described('The same for people, with details.', text),
    lastTransitionTime: described('When the status last changed.', time),
  },
  { observedGeneration: described('The generation of the object that it speaks of.', int64) },
);
export const conditionsSchema = list(condition);
export type Condition = Static<typeof condition>;
export type ConditionUpdate = Omit<Condition, 'lastTransitionTime'>;

export interface HasConditions {
  readonly status?: { readonly conditions?: readonly Condition[] };
}

export const conditionOf = (object: HasConditions, type: string): Condition | undefined =>
  object.status?.conditions?.find((one) => one.type === type);

export const isConditionTrue = (object: HasConditions, type: string): boolean =>
  conditionOf(object, type)?.status === 'True';

/** The object's conditions with these set. A transition time moves only when the status does. */
export function conditionsWith(object: HasConditions, now: number, ...updates: ConditionUpdate[]): Condition[] {
  const byType = new Map(object.status?.conditions?.map((one) => [one.type, one]));
  for (const update of updates) {
    const before = conditionOf(object, update.type);
    const lastTransitionTime = before?.status === update.status ? before.lastTransitionTime : timestamp(now);
    byType.set(update.type, { ...update, lastTransitionTime });
  }
  return [...byType.values()];
}
