import { isList, valueAt } from '@flotilla/base/json';
import { type Dependency, distinctDependencies } from '@flotilla/kinds/binding';

/** Where objects of each core kind are named: dotted paths, which go through any lists on the way. */
export type NamePaths = Readonly<Record<string, readonly string[]>>;

export function valuesAt(root: unknown, keys: readonly string[], depth = 0): readonly unknown[] {
  if (isList(root)) return root.flatMap((item) => valuesAt(item, keys, depth));
  const key = keys[depth];
  return root === undefined ? [] : key === undefined ? [root] : valuesAt(valueAt(root, key), keys, depth + 1);
}

const namesAt = (root: unknown, dotted: string): string[] =>
  valuesAt(root, dotted.split('.'))
    .filter((name) => typeof name === 'string')
    .filter((name) => name !== '');

export const dependenciesNamedIn = (root: unknown, paths: NamePaths, namespace: string | undefined): Dependency[] =>
  distinctDependencies(
    Object.entries(paths).flatMap(([kind, some]) =>
      some.flatMap((path) => namesAt(root, path)).map((name) => ({ apiVersion: 'v1', kind, namespace, name })),
    ),
  );

const inContainers = (...paths: string[]) =>
  ['containers', 'initContainers', 'ephemeralContainers'].flatMap((list) => paths.map((path) => `${list}.${path}`));

/** What a pod reads as variables or as files. */
export const CONFIGURATION_PATHS = {
  ConfigMap: [
    ...inContainers('env.valueFrom.configMapKeyRef.name', 'envFrom.configMapRef.name'),
    'volumes.configMap.name',
    'volumes.projected.sources.configMap.name',
  ],
  Secret: [
    ...inContainers('env.valueFrom.secretKeyRef.name', 'envFrom.secretRef.name'),
    'volumes.secret.secretName',
    'volumes.projected.sources.secret.name',
  ],
};

const DRIVERS_WITH_SECRETS = ['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'];

const POD_PATHS = {
  ...CONFIGURATION_PATHS,
  Secret: [
    ...CONFIGURATION_PATHS.Secret,
    ...DRIVERS_WITH_SECRETS.map((driver) => `volumes.${driver}.secretRef.name`),
    'imagePullSecrets.name',
    'volumes.azureFile.secretName',
    'volumes.csi.nodePublishSecretRef.name',
  ],
  PersistentVolumeClaim: ['volumes.persistentVolumeClaim.claimName'],
  ServiceAccount: ['serviceAccountName'],
};

/** Every namespace has its own `default` account, so that one is left out. */
export const podDependencies = (podSpec: unknown, namespace: string | undefined): Dependency[] =>
  dependenciesNamedIn(podSpec, POD_PATHS, namespace).filter(
    ({ kind, name }) => kind !== 'ServiceAccount' || name !== 'default',
  );
