// The answer to "why", as the API, the command and the console all have it.
import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { referenceSchema } from '../admin/bindings.ts';

const oneOf = <const T extends string>(values: readonly T[], description: string) =>
  Type.Unsafe<T>({ type: 'string', enum: values, description });

export const STATES = ['Blocked', 'NotPropagated', 'Unhealthy', 'Progressing', 'Healthy'] as const;
export type State = (typeof STATES)[number];

export const stateSchema = oneOf(STATES, 'Blocked and NotPropagated need someone to act; Progressing passes by itself');

const finding = Type.Object({
  reason: Type.String({ description: 'One word, for programs' }),
  state: stateSchema,
  message: Type.String(),
  advice: Type.Optional(Type.String({ description: 'What is to be typed is between backticks' })),
});

const verdict = <T extends Record<string, TSchema>>(more: T) =>
  Type.Object({ ...more, holds: Type.Boolean(), reason: Type.String(), message: Type.String() });

/** The first finding is the one that matters most, and gives the state. */
const story = { state: stateSchema, findings: Type.Array(finding) };

const copy = Type.Object({
  state: oneOf(
    ['Healthy', 'Unhealthy', 'Failed', 'Pending', 'Suspended', 'Leaving', 'Unknown'],
    'Failed: the member has refused it',
  ),
  message: Type.Optional(Type.String({ description: "In the member's own words, where it has any" })),
  replicas: Type.Optional(Type.Integer({ description: "Its cluster's share, unless something overrides that" })),
  readyReplicas: Type.Optional(Type.Integer()),
  overrides: Type.Array(Type.String(), { description: 'The override policies that went into it' }),
});

const cluster = Type.Object({
  name: Type.String(),
  chosen: Type.Boolean(),
  replicas: Type.Optional(Type.Integer({ description: 'Its share' })),
  verdict: Type.String(),
  copy: Type.Optional(copy),
});

const rollout = Type.Object({
  policy: Type.String(),
  revision: Type.Integer(),
  phase: Type.String(),
  message: Type.String(),
  stages: Type.Array(
    Type.Object({
      name: Type.String(),
      phase: Type.String(),
      clusters: Type.Array(
        Type.Object({ name: Type.String(), revision: Type.Integer(), healthy: Type.Optional(Type.Boolean()) }),
      ),
    }),
  ),
});

const event = Type.Object({
  type: Type.String(),
  reason: Type.String(),
  message: Type.String(),
  count: Type.Integer(),
  lastTimestamp: Type.String(),
});

export const explanationSchema = Type.Object({
  workload: referenceSchema,
  ...story,
  binding: Type.Optional(
    Type.Object({
      name: Type.String(),
      origin: Type.String(),
      replicas: Type.Optional(Type.Integer()),
      requiredBy: Type.Array(Type.String()),
    }),
  ),
  policies: Type.Array(verdict({ policy: referenceSchema }), {
    description: 'Its holder, its rivals, and the near misses',
  }),
  overrides: Type.Array(verdict({ policy: referenceSchema }), {
    description: 'The override policies that select it or nearly do. One holds if it has gone into a copy.',
  }),
  clusters: Type.Array(cluster),
  rollout: Type.Optional(rollout),
  events: Type.Array(event),
});

export const policyExplanationSchema = Type.Object({
  policy: referenceSchema,
  ...story,
  selected: Type.Integer(),
  held: Type.Integer(),
  templates: Type.Array(verdict({ workload: referenceSchema, state: Type.Optional(stateSchema) }), {
    description: 'Some of what it holds, what it loses, and what it nearly selects',
  }),
  clusters: Type.Array(Type.Object({ name: Type.String(), eligible: Type.Boolean(), verdict: Type.String() })),
});

export type Explanation = Static<typeof explanationSchema>;
export type PolicyExplanation = Static<typeof policyExplanationSchema>;
export type Finding = Static<typeof finding>;
export type ClusterStory = Static<typeof cluster>;
export type CopyStory = Static<typeof copy>;

export const code = (text: string): string => `\`${text}\``;

const finder =
  (state: State) =>
  (reason: string, message: string, advice?: string): Finding => ({ reason, state, message, advice });

export const blocked = finder('Blocked');
export const notPropagated = finder('NotPropagated');
export const unhealthy = finder('Unhealthy');
export const progressing = finder('Progressing');
export const healthy = finder('Healthy');

/** The gravest first, and otherwise in the order of the workload's way. */
export function told(findings: readonly Finding[]): { state: State; findings: Finding[] } {
  const sorted = findings.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  return { state: sorted[0]?.state ?? 'Healthy', findings: sorted };
}
