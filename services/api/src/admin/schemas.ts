// The parts that several replies have in common.
import { type Copy, type ReasonCode, type State, STATES } from '@flotilla/assess';
import { Type } from '@sinclair/typebox';

export const enumSchema = <const T extends string>(values: readonly T[], description: string) =>
  Type.Unsafe<T>({ type: 'string', enum: values, description });

export const referenceSchema = Type.Object({
  apiVersion: Type.String(),
  kind: Type.String(),
  namespace: Type.Optional(Type.String()),
  name: Type.String(),
});

export const stateSchema = enumSchema(
  STATES,
  'Blocked and NotPropagated need someone to act; Progressing passes by itself',
);

export const reasonSchema = Type.Unsafe<ReasonCode>({ type: 'string', description: 'One word, for programs' });

export const copyStateSchema = enumSchema<Copy['state']>(
  ['Healthy', 'Unhealthy', 'Failed', 'Pending', 'Suspended', 'Leaving', 'Unknown'],
  'Failed: its latest manifest could not be applied',
);

export const lastSeenSchema = Type.Object(
  { time: Type.String(), replicas: Type.Optional(Type.Integer()), readyReplicas: Type.Optional(Type.Integer()) },
  { description: 'What the copy last reported, while it cannot be seen' },
);

export const countsByStateSchema = (description: string) => Type.Record(Type.String(), Type.Integer(), { description });

export const countByState = (states: readonly State[]): Record<string, number> =>
  Object.fromEntries(STATES.map((state) => [state, states.filter((one) => one === state).length]));
