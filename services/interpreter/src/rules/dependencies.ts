import { compareText, isList, type KubeObject, listAt, type ObjectReference, stringAt, valueAt } from '@flotilla/model';
import type { Rules } from './rule-set.ts';

/** The strings at a dotted path, through any lists on the way. */
function namesAt(root: unknown, dotted: string): string[] {
  const found = dotted
    .split('.')
    .reduce<readonly unknown[]>(
      (values, key) => values.map((value) => valueAt(value, key)).flatMap((value) => (isList(value) ? value : [value])),
      [root],
    );
  return found.filter((name) => typeof name === 'string').filter((name) => name !== '');
}

const inContainers = (...paths: string[]) =>
  ['containers', 'initContainers', 'ephemeralContainers'].flatMap((list) => paths.map((path) => `${list}.${path}`));
const DRIVERS_WITH_SECRETS = ['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'];

/** Where a pod's spec names objects of each kind. */
const REFERENCES = {
  ConfigMap: [
    ...inContainers('env.valueFrom.configMapKeyRef.name', 'envFrom.configMapRef.name'),
    'volumes.configMap.name',
    'volumes.projected.sources.configMap.name',
  ],
  PersistentVolumeClaim: ['volumes.persistentVolumeClaim.claimName'],
  Secret: [
    ...inContainers('env.valueFrom.secretKeyRef.name', 'envFrom.secretRef.name'),
    ...DRIVERS_WITH_SECRETS.map((driver) => `volumes.${driver}.secretRef.name`),
    'imagePullSecrets.name',
    'volumes.secret.secretName',
    'volumes.projected.sources.secret.name',
    'volumes.azureFile.secretName',
    'volumes.csi.nodePublishSecretRef.name',
  ],
  ServiceAccount: ['serviceAccountName'],
};

const referencesTo = (kind: string, names: string[], { metadata: { namespace } }: KubeObject): ObjectReference[] =>
  [...new Set(names)].sort(compareText).map((name) => ({ apiVersion: 'v1', kind, namespace, name }));

/** Whether the member makes this object itself. */
function isProvided({ kind, name }: ObjectReference, workload: KubeObject): boolean {
  if (kind === 'ServiceAccount') return name === 'default';
  const claims = listAt(workload, 'spec', 'volumeClaimTemplates');
  return kind === 'PersistentVolumeClaim' && claims.some((claim) => stringAt(claim, 'metadata', 'name') === name);
}

export const podDependenciesAt = (...podSpecPath: string[]): Rules => ({
  InterpretDependency(workload) {
    const podSpec = valueAt(workload, ...podSpecPath);
    return Object.entries(REFERENCES)
      .flatMap(([kind, paths]) =>
        referencesTo(
          kind,
          paths.flatMap((path) => namesAt(podSpec, path)),
          workload,
        ),
      )
      .filter((reference) => !isProvided(reference, workload));
  },
});

export const podTemplateDependencies = podDependenciesAt('spec', 'template', 'spec');

export const ingressDependencies: Rules = {
  InterpretDependency: (ingress) => referencesTo('Secret', namesAt(ingress, 'spec.tls.secretName'), ingress),
};
