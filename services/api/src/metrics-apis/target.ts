// Which clusters a request is about, and what is left of it for them to answer.
import { FlotillaError } from '@flotilla/base';
import { labelSelectorTerms, matchesLabels, parseLabelSelector } from '@flotilla/kube';
import type { ExtensionRequest } from '@flotilla/kube-server';
import { CLUSTER_LABEL } from '../members/names.ts';

export interface Target {
  readonly includes: (cluster: string) => boolean;
  readonly labelSelector: string;
}

const isAboutClusters = (term: string) => parseLabelSelector(term).matchExpressions?.[0]?.key === CLUSTER_LABEL;

/** A server or a proxy on the way would resolve these, and so lead out of what was authorized. */
function checkSegments(...segments: readonly (string | undefined)[]): void {
  const unfit = segments.find((segment) => segment === '.' || segment === '..');
  if (unfit) throw new FlotillaError('BadRequest', `the path may not hold "${unfit}"`);
}

export function targetOf({ namespace, plural, name, subresource, query }: ExtensionRequest): Target {
  checkSegments(namespace, plural, name, subresource);
  const text = query.get('labelSelector') ?? '';
  const { matchExpressions = [] } = parseLabelSelector(text);
  const ofClusters = { matchExpressions: matchExpressions.filter(({ key }) => key === CLUSTER_LABEL) };
  return {
    includes: (cluster) => matchesLabels(ofClusters, { [CLUSTER_LABEL]: cluster }),
    labelSelector: labelSelectorTerms(text)
      .filter((term) => !isAboutClusters(term))
      .join(','),
  };
}

/** For pods and nodes, one of which is asked for as `NAME` or `CLUSTER:NAME`. */
export function namedTargetOf(request: ExtensionRequest): Target & { readonly name: string } {
  const target = targetOf(request);
  const [, cluster, name = request.name] = /^([^:]+):(.+)$/s.exec(request.name) ?? [];
  checkSegments(name);
  return { ...target, name, ...(cluster && { includes: (one: string) => one === cluster }) };
}
