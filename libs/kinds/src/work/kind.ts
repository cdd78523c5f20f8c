import { own, stringAt } from '@flotilla/base/json';
import { conditionsSchema, keyIn, type KubeObject, type Resource, withFinalizer } from '@flotilla/kube';
import { column, conditionColumn, type Kind } from '@flotilla/kube/kind';
import {
  checkEach,
  count,
  described,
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
    workload: described(
      'The objects to put on the cluster.',
      struct(
        {},
        { manifests: described("Each object, with the cluster's share and overrides applied.", list(embeddedObject)) },
      ),
    ),
    suspendDispatching: described('No change is sent to the cluster.', flag),
    preserveResourcesOnDeletion: described('The copies stay on the cluster when the Work is deleted.', flag),
  },
);

const driftedField = struct(
  { field: described('The path of the field.', text) },
  { manager: described("The other writer's name in managedFields. A removal leaves none.", text) },
);
const contestedField = struct(
  {
    field: described('The path of the field.', text),
    wanted: described("A digest of the manifest's value. A new value is sent again.", text),
  },
  { manager: described("The other writer's name in managedFields. A removal leaves none.", text) },
);

const manifestStatus = struct(
  {
    identifier: described(
      'Which manifest this is about.',
      struct(
        {
          ordinal: described('Its place among the manifests, from 0.', int32),
          version: described('The version of its API.', text),
          kind: described('Its kind.', text),
          resource: described('The plural name of its kind.', text),
          name: described('Its name.', text),
        },
        { group: described('The group of its API.', text), namespace: described('Its namespace.', text) },
      ),
    ),
  },
  {
    health: described('Whether the copy is healthy, by the rule for its kind.', healthSchema),
    status: described("What the interpreter takes from the copy's status.", freeForm),
    stale: described(
      'The copy cannot be followed or interpreted, so its health is Unknown and its status is old.',
      struct(
        {
          since: described('The time that the status is from.', time),
          message: described('What is in the way.', text),
        },
        { awaitsInterpreter: described('It is the interpreter that does not answer.', flag) },
      ),
    ),
    standardFault: described(
      'Why a copy whose kind has no health rule is Unhealthy. That is never ground for a failover.',
      oneOf('Terminating', 'NotObserved', 'Stalled', 'Reconciling', 'NotReady'),
    ),
    missing: described(
      'The ConfigMaps and Secrets that its pods cannot start without, and that the member does not have.',
      list(
        struct(
          {
            kind: described('Its kind.', text),
            namespace: described('Its namespace.', text),
            name: described('Its name.', text),
          },
          {},
        ),
      ),
    ),
    drifted: described(
      'Drift that is only reported.',
      struct(
        {},
        {
          fields: described('The fields that differ from the manifest.', list(driftedField)),
          deleted: described('The copy has been deleted on the member.', flag),
        },
      ),
    ),
    contested: described(
      'Fields that another writer changes back each time, and that are therefore no longer written.',
      list(contestedField),
    ),
    dropped: described(
      'Fields that the member took and did not store.',
      struct(
        { fields: described('Their paths.', list(text)) },
        { schema: described("The revision of the member's schema with which they were last tried.", text) },
      ),
    ),
    scaledByMember: described("Its replicas are not the manifest's, and are left as they are.", flag),
    scaledTo: described('With scaledByMember: the replicas that the copy has been set to.', count),
    removed: described(
      'Ignored fields that someone has removed from the copy. A new manifest does not bring them back.',
      list(text),
    ),
    run: described(
      'How far it has got, for a kind that runs to completion.',
      struct(
        {},
        {
          templateUid: described('The uid of the template that it is a run of.', text),
          finished: described('It has completed or failed.', flag),
          stopping: described('The status is the last that the copy will have, since it is about to be stopped.', flag),
          goneUnseen: described('The copy was removed while it was not watched, and may have finished.', flag),
          lost: described('When it was to be stopped, it had gone unseen.', flag),
        },
      ),
    ),
    delivered: described(
      'Digests of the last write. While both hold, there is nothing to write.',
      struct(
        {
          sent: described('A digest of what was sent.', text),
          result: described('A digest of what the member made of it.', text),
        },
        {
          uid: described('The uid of the copy.', text),
          merged: described(
            "The write kept the member's own fields. Version 0.1.0 did not set this, and replaced the copy whole.",
            flag,
          ),
        },
      ),
    ),
  },
);

export const workStatusSchema = struct(
  {},
  {
    conditions: described('Whether it is applied, and whether it is suspended or has drifted.', conditionsSchema),
    manifestStatuses: described("A report on each manifest's copy.", list(manifestStatus)),
    applyErrors: described(
      'While Applied is false, one for each manifest that failed.',
      list(
        struct(
          {
            reason: described('One word for what went wrong, which may be the reason that the member gave.', text),
            message: described('The same in words.', text),
          },
          {},
        ),
      ),
    ),
    jobStopped: described('The Job has been stopped as asked, and the reports say how far it got.', flag),
    accountedReplicas: described("How many of the copy's replicas the cluster's summary takes into account.", int32),
    unschedulable: described(
      "The copy's pods for which the member has found no node.",
      list(
        struct(
          { since: described('Since when they have waited.', time), replicas: described('How many they are.', int32) },
          {},
        ),
      ),
    ),
  },
);

export type Work = Resource<Static<typeof spec>, Static<typeof workStatusSchema>>;
export type ManifestStatus = Static<typeof manifestStatus>;
export type DriftedField = Static<typeof driftedField>;
export type ContestedField = Static<typeof contestedField>;

/** On the Work of a workload: its cluster's share. A set of components counts as one. */
export const SHARE_ANNOTATION = 'flotilla.dev/share';
/** The label of a Work that records something of its cluster. Delivery never sees it, and no agent is sent it. */
export const RECORD_ONLY = 'flotilla.dev/record-only';
export const WORK_FINALIZER = 'karmada.io/execution-controller';

export const Work: Kind<Work> = {
  apiVersion: 'work.karmada.io/v1alpha1',
  kind: 'Work',
  plural: 'works',
  shortNames: ['wk'],
  categories: ['karmada-io'],
  namespaced: true,
  schema: withObjectHeader(
    described(
      "What one cluster is to have of one template. It is in that cluster's namespace, karmada-es-NAME.",
      struct(
        { spec: described('What is delivered.', spec) },
        { status: described('How delivery went, and what the cluster reports.', workStatusSchema) },
      ),
    ),
  ),
  hasStatus: true,
  encrypted: 'if it holds a Secret',
  embeddedIn: (work) => manifestsOf(work),
  columns: [column('Workload-Kind', 'spec.workload.manifests[0].kind'), conditionColumn('Applied')],
  onCreate: (work) => (destinationOf(work) ? withFinalizer(work, WORK_FINALIZER) : work),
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

/** The cluster that a Work is delivered to, or nothing for one that is only a record. */
export const destinationOf = (work: Work): string =>
  own(work.metadata.labels, RECORD_ONLY) === undefined ? clusterOf(work) : '';
