import { CLUSTER_VERBS, ROLLOUT_VERBS } from '@flotilla/actions';
import { type Static, Type } from '@sinclair/typebox';
import { enumSchema, referenceSchema } from '../admin/schemas.ts';

const name = (description: string) => Type.Optional(Type.String({ pattern: '^[^/]+$', description }));
const count = (description: string) => Type.Integer({ description });

const target = {
  cluster: name('The name of a cluster'),
  namespace: name('Of the release or the binding, unless that is of cluster scope'),
  release: name('The name of its policy'),
  binding: name('For a workload. If it is part of a release, this names the whole release'),
};
const choice = {
  action: enumSchema([...CLUSTER_VERBS, ...ROLLOUT_VERBS], 'As the command of that name'),
  stage: Type.Optional(Type.String({ description: 'To approve, if not the next that needs approval' })),
  toRevision: Type.Optional(count('To go back to, if not the last that was completed')),
};
const basis = Type.String({ description: 'Stands for what was seen. The action is refused if that has changed' });
const closed = { additionalProperties: false };

export const targetSchema = Type.Object(target, closed);
export const intentSchema = Type.Object({ ...target, ...choice, basis: Type.Optional(basis) }, closed);
export const orderSchema = Type.Object({ ...target, ...choice, basis }, closed);

export const offerSchema = Type.Object({
  request: { ...orderSchema, description: 'The query of its preview, and the body that carries it out' },
  subject: Type.String({ description: 'What it acts on, such as release/shop' }),
  revision: Type.Optional(count("The rollout's")),
  refusal: Type.Optional(Type.String({ description: 'Why the caller may not do it' })),
});

const value = Type.Optional(Type.String({ description: 'As JSON' }));

const workloadChangeSchema = Type.Object({
  workload: referenceSchema,
  problem: Type.Optional(
    Type.Object({ reason: Type.String(), message: Type.String() }, { description: 'Why it cannot be placed' }),
  ),
  clusters: Type.Array(
    Type.Object({
      name: Type.String(),
      change: enumSchema(['add', 'remove', 'change', 'resume', 'suspended'], 'As in flotilla plan'),
      before: Type.Optional(count('Replicas')),
      after: Type.Optional(count('Replicas')),
      differences: Type.Array(Type.Object({ path: Type.String(), before: value, after: value })),
      moreDifferences: count('Those that are not listed'),
    }),
  ),
  moreClusters: count('Those that change and are not listed'),
  hidden: Type.Optional(
    Type.Boolean({ description: 'The caller may not read it or its overrides: no field is listed' }),
  ),
});

const rolloutChangeSchema = Type.Object(
  {
    revision: Type.Integer(),
    cause: Type.String({ description: 'Of that revision' }),
    phase: Type.String(),
    message: Type.String(),
    clusters: Type.Array(
      Type.Object({ name: Type.String(), before: count('Its revision now'), after: count('Its revision then') }),
    ),
  },
  { description: 'Where the rollout comes to rest' },
);

export const previewSchema = Type.Object({
  unavailable: Type.Optional(Type.String({ description: 'Why there is no plan' })),
  plan: Type.Optional(
    Type.Object({
      rollout: Type.Optional(rolloutChangeSchema),
      workloads: Type.Array(workloadChangeSchema, { description: 'The first few, and first those with a problem' }),
      moreWorkloads: count('Those that are not listed'),
      changed: count('Workloads that would change'),
      unplaceable: count('Workloads with a problem'),
      notes: Type.Array(Type.String()),
    }),
  ),
});

export type TargetName = Static<typeof targetSchema>;
export type Intent = Static<typeof intentSchema>;
export type Offer = Static<typeof offerSchema>;
export type Preview = Static<typeof previewSchema>;
export type PreviewedWorkload = Static<typeof workloadChangeSchema>;
export type PreviewedRollout = Static<typeof rolloutChangeSchema>;
