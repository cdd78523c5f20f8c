import { groupKindOf, type KubeObject } from '@flotilla/kube';
import { at } from '../shared/paths.ts';

const DATA_KINDS = [
  'Namespace.',
  'PersistentVolume.',
  'PersistentVolumeClaim.',
  'CustomResourceDefinition.apiextensions.k8s.io',
];

/** Whether deleting it destroys something that no manifest can bring back. */
export const holdsData = (object: KubeObject): boolean =>
  DATA_KINDS.includes(groupKindOf(object)) ||
  at(object, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted') === 'Delete';
