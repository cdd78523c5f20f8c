import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import type { ReplicaRequirements } from '../binding/index.ts';
import type { OverridePolicy } from '../override-policy/index.ts';

/** Something that goes into a manifest, with a digest of the part of it whose change is staged. */
interface Digested<T> {
  readonly value: T;
  readonly digest: string;
}

export interface Content {
  readonly template: Digested<KubeObject>;
  readonly overrides: Digested<readonly OverridePolicy[]>;
}

export interface Revision extends Content {
  readonly number: number;
  readonly createdAt: string;
  readonly cause: string;
  readonly requirements?: ReplicaRequirements;
  /** It has been through every stage, or was running before there were any. */
  readonly completed?: boolean;
}

/** What a binding under a RolloutPolicy has delivered. It has the binding's name, and is not served as an object. */
export interface History extends KubeObject {
  /** The uids of the binding and the template. */
  readonly subject: string;
  /** The oldest first. Each template has `replicas`, so that going back to one does not undo a scaling. */
  readonly revisions: readonly Revision[];
  readonly replicas?: number;
  /** After an undo, earlier overrides stand in for the present ones for as long as those have this digest. */
  readonly undone?: { readonly digest: string; readonly standIn: Content['overrides'] };
}

export const History: Kind<History> = {
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'TemplateHistory',
  plural: 'templatehistories',
  namespaced: true,
  schema: {},
  hasStatus: false,
  isInternal: true,
  // Its templates and overrides can hold a Secret's values.
  encrypted: 'always',
};
