// The ConfigMap `simulated-load`, which says what is busy in its namespace.
import { objectAt } from '@flotilla/base/json';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { isQuantity, parseQuantity } from '@flotilla/kube/resources';
import { type Cache, oncePerCache } from '@flotilla/runtime';

const NAME = 'simulated-load';
/** A name may have dots, so in the first two forms a metric may not. */
const KEY =
  /^(?:pods\.(?<workload>.+)\.(?=[^.]+$)|object\.(?<resource>[^.]+)\.(?<name>.+)\.(?=[^.]+$)|external\.)(?<metric>.+)$/;

interface Figure {
  readonly metric: string;
  readonly amount: bigint;
}

export interface Load {
  /** Each is the total of a workload's pods. */
  readonly pods: readonly (Figure & { readonly workload: string })[];
  readonly objects: readonly (Figure & { readonly resource: string; readonly name: string })[];
  readonly external: readonly Figure[];
}

/** An entry whose key has another form, or whose value is no quantity, says nothing. */
function parseLoad(configMap: KubeObject | undefined): Load {
  const figures = Object.entries(objectAt(configMap, 'data') ?? {}).flatMap(([key, value]) => {
    const { workload, resource, name, metric } = KEY.exec(key)?.groups ?? {};
    const text = String(value).trim();
    return metric && isQuantity(text) ? { workload, resource, name, metric, amount: parseQuantity(text) } : [];
  });
  return {
    pods: figures.flatMap(({ workload, ...figure }) => (workload ? { ...figure, workload } : [])),
    objects: figures.flatMap(({ resource, name, ...figure }) =>
      resource && name ? { ...figure, resource, name } : [],
    ),
    external: figures.filter(({ workload, resource }) => !workload && !resource),
  };
}

export const isLoad = ({ metadata }: KubeObject): boolean => metadata.name === NAME;

export const loadsIn = oncePerCache((cache: Cache) => {
  const configMaps = cache.view(builtIn.ConfigMap);
  const byNamespace = configMaps.indexBySpec((one) => (isLoad(one) ? [one.metadata.namespace] : []));
  return {
    configMaps,
    namespaces: () => [...byNamespace.values()],
    has: (namespace = '') => byNamespace.has(namespace),
    of: (namespace: string) => parseLoad(configMaps.get(keyOf({ namespace, name: NAME }))),
  };
});
