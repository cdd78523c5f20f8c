// Points people who look for pods or nodes on the control plane to the fleet view. Programs are told nothing.
import { FlotillaError } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { type ExtensionApi, formOf, type ResourceRequest } from '@flotilla/kube-server';
import type { Ports } from '@flotilla/runtime';
import { needsPod } from './commands.ts';

const { Node, Pod } = builtIn;
const MAX_SESSIONS = 1000;
const KUBECONFIG = 'the kubeconfig from "flotilla kubeconfig --fleet"';

export const noPodsHere = (): FlotillaError =>
  new FlotillaError('BadRequest', `this is the control plane, and pods run on its members: use ${KUBECONFIG}`);

/** Given a workload, kubectl would otherwise wait for a pod to appear. */
export const podCommandRefusal: ExtensionApi = {
  apiVersion: Pod.apiVersion,
  takes: ({ plural, subresource = '' }, command) =>
    plural === Pod.plural && (needsPod(command) || ['log', 'exec', 'attach', 'portforward'].includes(subresource)),
  resources: () => [],
  read() {
    throw noPodsHere();
  },
};

/** `kubectl get all` lists kinds in the order of discovery. With pods last, it can be told from `kubectl get pods`. */
export const withPodsLast = (kinds: readonly Kind[]): Kind[] => [...kinds.filter((kind) => kind !== Pod), Pod];

export function hintAtEmptyLists({ cache }: Ports<'cache'>) {
  const clusters = cache.view(Cluster);
  /** The latest runs of kubectl that have listed something, oldest first. */
  const sessions = new Set<string>();

  return (request: ResourceRequest, items: readonly KubeObject[]): void => {
    const { kind, kubectl, warnings } = request;
    if (!kubectl.command.endsWith(' get') || formOf(request) !== 'table') return;
    const session = kubectl.session.slice(0, 64);
    const isFirst = !sessions.has(session);
    if (session) sessions.add(session);
    const [oldest = ''] = sessions;
    if (sessions.size > MAX_SESSIONS) sessions.delete(oldest);
    if (isFirst && items.length === 0 && (kind === Pod || kind === Node) && clusters.keys().length > 0) {
      warnings.add(
        `this is the control plane: for the members' ${kind.plural}, run "flotilla get ${kind.plural}", or use ${KUBECONFIG}`,
      );
    }
  };
}
