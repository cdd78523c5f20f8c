// What metrics-server and a metrics adapter would serve. Discovery lists them once some namespace has a load.
import type { Change } from '@flotilla/controller';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import type { ExtensionApi } from '@flotilla/kube-server';
import { DynamicView, type Ports } from '@flotilla/runtime';
import { customMetrics, externalMetrics } from './adapter.ts';
import { loadsIn } from './load.ts';
import { resourceMetrics } from './metrics-server.ts';
import { simulatedPodsIn } from './pods.ts';
import { type Sample, samplesOf } from './samples.ts';

export function metricsApis({ cache, clock }: Ports<'cache' | 'clock'>, kinds: readonly Kind[]): ExtensionApi[] {
  const [loads, pods] = [loadsIn(cache), simulatedPodsIn(cache)];

  // Samples are asked for far more often than they change.
  const known = new Map<string, readonly Sample[]>();
  const forget = ({ object }: Change) => void known.delete(object.metadata.namespace ?? '');
  cache.view(builtIn.Pod, builtIn.ConfigMap).subscribe(forget);
  function samplesIn(namespace: string): readonly Sample[] {
    if (!loads.has(namespace)) return [];
    const samples = known.get(namespace) ?? samplesOf(loads.of(namespace), pods.get(namespace));
    known.set(namespace, samples);
    return samples;
  }

  const readings = { clock, namespaces: loads.namespaces, loadOf: loads.of, samplesIn };
  return [
    resourceMetrics(readings, cache.view(builtIn.Node)),
    customMetrics(readings, new DynamicView(cache, kinds)),
    externalMetrics(readings),
  ];
}
