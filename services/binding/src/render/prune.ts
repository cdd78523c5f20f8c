// What must not travel to a member, because it describes the object's life in some other cluster.
import { filterKeys, listAt, objectAt, own, stringAt, unlessEmpty, valueAt, withValueAt } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, withoutMarks } from '@flotilla/kube';

const without = (object: KubeObject, path: string[], ...keys: string[]) => {
  const parent = objectAt(object, ...path);
  return parent
    ? withValueAt(
        object,
        path,
        filterKeys(parent, (key) => !keys.includes(key)),
      )
    : object;
};

const withAndWithoutPrefix = (...keys: string[]) => keys.flatMap((key) => [key, `batch.kubernetes.io/${key}`]);

const BY_KIND: Readonly<Record<string, (object: KubeObject) => KubeObject>> = {
  'Deployment.apps': (deployment) =>
    withoutMarks(deployment, ['deployment.kubernetes.io/revision', 'deployment.kubernetes.io/revision-history']),

  'Job.batch'(template) {
    // The control plane counts the time, from when the whole Job has finished.
    const job = without(template, ['spec'], 'ttlSecondsAfterFinished');
    if (valueAt(job, 'spec', 'manualSelector') === true) return job;
    const unselected = without(job, ['spec', 'selector', 'matchLabels'], ...withAndWithoutPrefix('controller-uid'));
    return without(
      unselected,
      ['spec', 'template', 'metadata', 'labels'],
      ...withAndWithoutPrefix('controller-uid', 'job-name'),
    );
  },

  'Service.': (service) =>
    stringAt(service, 'spec', 'clusterIP') === 'None' ? service : without(service, ['spec'], 'clusterIP', 'clusterIPs'),

  'ServiceAccount.'(account) {
    const isToken = (secret: unknown) => stringAt(secret, 'name')?.startsWith(`${account.metadata.name}-token-`);
    return { ...account, secrets: unlessEmpty(listAt(account, 'secrets').filter((secret) => !isToken(secret))) };
  },

  'Secret.': (secret) =>
    secret.type === 'kubernetes.io/service-account-token'
      ? withoutMarks({ ...secret, data: undefined }, ['kubernetes.io/service-account.uid'])
      : secret,

  'PersistentVolumeClaim.': (claim) => withoutMarks(claim, ['volume.kubernetes.io/selected-node']),
};

export function prune(template: KubeObject): KubeObject {
  const { name, namespace, labels, annotations } = template.metadata;
  const bare = { ...template, metadata: { name, namespace, labels, annotations }, status: undefined };
  return own(BY_KIND, groupKindOf(template))?.(bare) ?? bare;
}
