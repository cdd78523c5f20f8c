import type { Clock } from '@flotilla/base';
import { type KubeObject, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import type { ExtensionRequest } from '@flotilla/kube-server';
import type { Load } from './load.ts';
import type { Sample } from './samples.ts';

export const WINDOW_SECONDS = 15;

/** What the metrics APIs answer from. */
export interface Readings {
  readonly clock: Clock;
  /** Those that have a load. */
  readonly namespaces: () => readonly string[];
  readonly loadOf: (namespace: string) => Load;
  readonly samplesIn: (namespace: string) => readonly Sample[];
}

/** Whether a request is about an object: by its name, or else by its labels. */
export function selectedBy({ name, query }: ExtensionRequest): (metadata: KubeObject['metadata']) => boolean {
  if (name !== '' && name !== '*') return (metadata) => metadata.name === name;
  const selector = parseLabelSelector(query.get('labelSelector') ?? '');
  return ({ labels }) => matchesLabels(selector, labels);
}
