import { own } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

/** Whether the template leaves its replicas to each member, whoever sets them there. */
export const retainsReplicas = ({ metadata }: KubeObject): boolean =>
  own(metadata.labels, 'resourcetemplate.karmada.io/retain-replicas') === 'true';
