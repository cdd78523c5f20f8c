import { stringAt } from '@flotilla/base/json';
import { conditionsSchema, keyIn, type KubeObject, type Resource, withFinalizer } from '@flotilla/kube';
import { column, conditionColumn, type Kind } from '@flotilla/kube/kind';
import {
  checkEach,
  embeddedObject,
  flag,
  freeForm,
  int32,
  list,
  oneOf,
  struct,
  text,
  time,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { BINDING_KINDS, healthSchema } from '../binding/index.ts';
import { clusterOfNamespace } from '../cluster/index.ts';

const spec = struct(
  {},
  {
    workload: struct({}, { manifests: list(embeddedObject) }),
    suspendDispatching: flag,
    preserveResourcesOnDeletion: flag,
  },
);

/** `manager` is the other writer's name in `managedFields`. A removal leaves none. */
const driftedField = struct({ field: text }, { manager: text });
/** `wanted` is a digest of the manifest's value. A new value is sent again. */
const contestedField = struct({ field: text, wanted: text }, { manager: text });

const manifestStatus = struct(
  {
    identifier: struct(
      { ordinal: int32, version: text, kind: text, resource: text, name: text },
      { group: text, namespace: text },
    ),
  },
  {
    health: healthSchema,
    status: freeForm,
    /** The copy cannot be followed or interpreted, so its health is Unknown and its status is as of this time. */
    stale: struct({ since: time, message: text }, { awaitsInterpreter: flag }),
    /** Why a copy whose kind has no health rule is Unhealthy. That is never ground for a failover. */
    standardFault: oneOf('Terminating', 'NotObserved', 'Stalled', 'Reconciling', 'NotReady'),
    /** The ConfigMaps and Secrets that its pods cannot start without, and that the member does not have. */
    missing: list(struct({ kind: text, namespace: text, name: text }, {})),
    /** Drift that is only reported. */
    drifted: struct({}, { fields: list(driftedField), deleted: flag }),
    /** Fields that another writer changes back each time, and that are therefore no longer written. */
    contested: list(contestedField),
    /** Fields that the member took and did not store, and the revision of its schema with which they were last tried. */
    dropped: struct({ fields: list(text) }, { schema: text }),
    /** Its replicas are not the manifest's, and are left as they are. */
    scaledByMember: flag,
    /** Ignored fields that someone has removed from the copy. A new manifest does not bring them back. */
    removed: list(text),
    /** For a kind that runs to completion. */
    run: struct(
      {},
      {
        templateUid: text,
        finished: flag,
        /** The status is the last that the copy will have, since it is about to be stopped. */
        stopping: flag,
        /** When it was to be stopped, it had gone unseen. */
        lost: flag,
      },
    ),
    /**
     * Digests of what was sent and of what the member made of it. While both hold, there is nothing to write.
     * Version 0.1.0 did not set `merged`, and replaced the copy whole.
     */
    delivered: struct({ sent: text, result: text }, { uid: text, merged: flag }),
  },
);

export const workStatusSchema = struct(
  {},
  {
    conditions: conditionsSchema,
    manifestStatuses: list(manifestStatus),
    /** While `Applied` is false, one for each manifest that failed. The reason is an `ApplyErrorReason` or a Status reason. */
    applyErrors: list(struct({ reason: text, message: text }, {})),
    /** The answer to `STOP_JOB`: the reports say how far each Job got. */
    jobStopped: flag,
    /** How many of the copy's replicas the cluster's summary takes into account. */
    accountedReplicas: int32,
    /** The copy's pods for which the member has found no node, and since when. */
    unschedulable: list(struct({ since: time, replicas: int32 }, {})),
  },
);

export type Work = Resource<Static<typeof spec>, Static<typeof workStatusSchema>>;
export type ManifestStatus = Static<typeof manifestStatus>;
export type DriftedField = Static<typeof driftedField>;
export type ContestedField = Static<typeof contestedField>;

/** On the Work of a workload: its cluster's share. A set of components counts as one. */
export const SHARE_ANNOTATION = 'flotilla.dev/share';
export const WORK_FINALIZER = 'karmada.io/execution-controller';

export const Work: Kind<Work> = {
  apiVersion: 'work.karmada.io/v1alpha1',
  kind: 'Work',
  plural: 'works',
  shortNames: ['wk'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(struct({ spec }, { status: workStatusSchema })),
  hasStatus: true,
  encrypted: 'if it holds a Secret',
  embeddedIn: (work) => manifestsOf(work),
  columns: [column('Workload-Kind', 'spec.workload.manifests[0].kind'), conditionColumn('Applied')],
  onCreate: (work) => (clusterOf(work) ? withFinalizer(work, WORK_FINALIZER) : work),
  validate: (work) =>
    checkEach('spec.workload.manifests', manifestsOf(work), function* (field, manifest) {
      for (const path of ['apiVersion', 'kind', 'metadata.name']) {
        if (!stringAt(manifest, ...path.split('.'))) yield { field: `${field}.${path}`, message: 'is required' };
      }
    }),
};

export const manifestsOf = (work: Work): readonly KubeObject[] => work.spec.workload?.manifests ?? [];

/** The key of the binding that a Work was rendered for. One in a user's namespace is nobody's, whatever it says. */
export const bindingKeyOf = (work: Work): string | undefined =>
  clusterOf(work) ? BINDING_KINDS.map(({ marks }) => keyIn(work.metadata.annotations, marks)).find(Boolean) : undefined;

/** The cluster that a Work is for, or nothing for one outside an execution namespace. */
export const clusterOf = ({ metadata }: Work): string => clusterOfNamespace(metadata.namespace ?? '');
