// The answer to "why", as the API, the command and the console all have it.
import { type Static, type TSchema, Type } from '@sinclair/typebox';
import {
  copyStateSchema,
  enumSchema,
  lastSeenSchema,
  reasonSchema,
  referenceSchema,
  stateSchema,
} from '../admin/schemas.ts';
import { appliedOverrideSchema } from './override-changes.ts';
import { differenceSchema } from './differences.ts';
import { rolloutSchema } from './rollout.ts';

const findingSchema = <Code extends TSchema>(reason: Code) =>
  Type.Object({
    reason,
    state: stateSchema,
    message: Type.String(),
    advice: Type.Optional(Type.String({ description: 'What is to be typed is between backticks' })),
  });

const findings = { description: 'The most severe first. The first gives the state.' };

const verdict = <T extends Record<string, TSchema>>(more: T) =>
  Type.Object({ ...more, holds: Type.Boolean(), reason: Type.String(), message: Type.String() });

const copy = Type.Object({
  state: copyStateSchema,
  message: Type.Optional(Type.String({ description: "In the member's own words, where it has any" })),
  replicas: Type.Optional(Type.Integer({ description: "Its cluster's share, unless something overrides that" })),
  readyReplicas: Type.Optional(Type.Integer()),
  lastSeen: Type.Optional(lastSeenSchema),
  overrides: Type.Array(Type.String(), { description: 'The override policies that went into it' }),
  differences: Type.Optional(Type.Array(differenceSchema, { description: 'From its manifest' })),
});

const cluster = Type.Object({
  name: Type.String(),
  chosen: Type.Boolean(),
  replicas: Type.Optional(Type.Integer({ description: 'Its share' })),
  verdict: Type.String(),
  remedyActions: Type.Optional(Type.Array(Type.String(), { description: 'Of the Remedies that now apply to it' })),
  copy: Type.Optional(copy),
});

const autoscaler = Type.Object({
  autoscaler: referenceSchema,
  state: enumSchema(['Active', 'Pending', 'Warning', 'Inactive'], 'Warning: it acts, but something is in its way'),
  details: Type.Array(Type.String(), { description: 'What is wrong comes first' }),
  remarks: Type.Array(Type.String(), { description: 'The details that are in neither `scaling` nor `rules`' }),
  scaling: Type.Optional(
    Type.Object({
      min: Type.Integer(),
      max: Type.Integer(),
      rescales: Type.Array(
        Type.Object({ time: Type.String(), from: Type.Integer(), to: Type.Integer(), reason: Type.String() }),
        { description: "A FederatedHPA's latest changes, the oldest first" },
      ),
    }),
  ),
  rules: Type.Optional(
    Type.Array(
      Type.Object({
        name: Type.String(),
        sets: Type.String({ description: 'Such as "minReplicas to 6"' }),
        schedule: Type.String(),
        timeZone: Type.Optional(Type.String()),
        suspended: Type.Boolean(),
        next: Type.Optional(Type.String()),
        failure: Type.Optional(Type.Object({ time: Type.String(), message: Type.String() })),
      }),
      { description: "A CronFederatedHPA's" },
    ),
  ),
});

const event = Type.Object({
  type: Type.String(),
  reason: Type.String(),
  message: Type.String(),
  count: Type.Integer(),
  lastTimestamp: Type.String(),
});

export const serviceExplanationSchema = Type.Object({
  service: referenceSchema,
  state: stateSchema,
  findings: Type.Array(findingSchema(Type.String({ description: 'One word, for programs' })), findings),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      provides: Type.Boolean(),
      consumes: Type.Boolean(),
      endpoints: Type.Optional(Type.Integer({ description: 'Its own, if it provides' })),
      readyEndpoints: Type.Optional(Type.Integer()),
      receivedEndpoints: Type.Optional(
        Type.Integer({ description: "The other clusters' ready endpoints that it has taken, if it consumes" }),
      ),
      verdict: Type.String(),
    }),
  ),
});

export const explanationSchema = Type.Object({
  workload: referenceSchema,
  state: stateSchema,
  findings: Type.Array(findingSchema(reasonSchema), findings),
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
  appliedOverrides: Type.Optional(
    Type.Array(appliedOverrideSchema, { description: 'What they have changed, and where' }),
  ),
  clusters: Type.Array(cluster),
  hasPods: Type.Optional(Type.Boolean({ description: 'It says which pods are its own, so /pods can find them' })),
  rollout: Type.Optional(rolloutSchema),
  autoscalers: Type.Optional(Type.Array(autoscaler, { description: 'Its FederatedHPA and CronFederatedHPAs' })),
  reachability: Type.Optional({
    ...serviceExplanationSchema,
    description: 'For an export, an import, or a Service that a MultiClusterService holds',
  }),
  events: Type.Array(event),
});

export const policyExplanationSchema = Type.Object({
  policy: referenceSchema,
  state: stateSchema,
  findings: Type.Array(findingSchema(Type.String({ description: 'One word, for programs' })), findings),
  selected: Type.Integer(),
  held: Type.Integer(),
  templates: Type.Array(verdict({ workload: referenceSchema, state: Type.Optional(stateSchema) }), {
    description: 'Some of what it holds, what it loses, and what it nearly selects',
  }),
  clusters: Type.Array(Type.Object({ name: Type.String(), eligible: Type.Boolean(), verdict: Type.String() })),
});

export type Explanation = Static<typeof explanationSchema>;
export type PolicyExplanation = Static<typeof policyExplanationSchema>;
export type ExplainedCluster = Static<typeof cluster>;
export type ExplainedAutoscaler = Static<typeof autoscaler>;
export type ServiceExplanation = Static<typeof serviceExplanationSchema>;
