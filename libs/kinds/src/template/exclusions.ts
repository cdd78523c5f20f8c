// Which objects may be propagated.
import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import {
  groupKindOf,
  identify,
  isTerminating,
  type KubeObject,
  type ObjectType,
  splitApiVersion,
} from '@flotilla/kube';
import { PERMANENT_NAMESPACES } from '@flotilla/kube/built-in';
import { CLUSTER_NAMESPACE, isExecutionNamespace } from '../cluster/index.ts';
import { isJoinToken } from '../join-token/index.ts';

export const CLAIMED_ELSEWHERE = 'resourcetemplate.karmada.io/claimed-by';
const MEMBERS_OWN_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];
const MEMBERS_OWN_CONFIG = 'ConfigMap./kube-system/extension-apiserver-authentication';

export const SKIP_NAMESPACE = 'namespace.karmada.io/skip-auto-propagation';

/** Those that the control plane makes for itself. */
export const SYSTEM_NAMESPACES = [...PERMANENT_NAMESPACES, 'karmada-system', CLUSTER_NAMESPACE];

/** What the operator keeps from being propagated. */
export interface Exclusions {
  /** Groups, apiVersions and `apiVersion/Kind`s. */
  readonly apis: readonly string[];
  readonly namespaces: readonly RegExp[];
}

export const DEFAULT_EXCLUSIONS: Exclusions = { apis: [], namespaces: [/^kube-.*$/] };

/** Reads `group;group/version;group/version/Kind,Kind;v1/Kind`. */
export const parseSkippedApis = (text: string): string[] =>
  text
    .split(';')
    .map((entry) => entry.trim())
    .filter(Boolean)
    .flatMap((entry) => {
      const [, api, kinds] = /^([a-z0-9.-]+(?:\/v\w+)?)(?:\/([A-Z]\w*(?:,[A-Z]\w*)*))?$/.exec(entry) ?? [];
      if (!api || (kinds && !/(^|\/)v\d/.test(api))) {
        throw new FlotillaError('BadRequest', `"${entry}" must be GROUP, GROUP/VERSION or GROUP/VERSION/Kind,Kind.`);
      }
      return kinds?.split(',').map((kind) => `${api}/${kind}`) ?? api;
    });

export const parseSkippedNamespaces = (text: string): RegExp[] =>
  text
    .split(',')
    .filter(Boolean)
    .map((pattern) => new RegExp(`^(?:${pattern.trim()})$`));

/** Whether it is a Service that is marked as a MultiClusterService's. The detector sets that mark, and takes it off. */
export const isSharedService = (object: KubeObject): boolean =>
  own(object.metadata.labels, CLAIMED_ELSEWHERE) === 'MultiClusterService' && groupKindOf(object) === 'Service.';

/** Why an object of a template kind stays on the control plane, if it does. */
export function whyNotPropagated(object: KubeObject, { apis, namespaces }: Exclusions): string | undefined {
  const { apiVersion, kind, metadata } = object;
  const namespace = isNamespace(object) ? metadata.name : metadata.namespace;
  if (namespace !== undefined) {
    const isOurs = ['karmada-system', CLUSTER_NAMESPACE].includes(namespace) || isExecutionNamespace(namespace);
    if (isOurs || namespaces.some((pattern) => pattern.test(namespace))) {
      return `nothing is propagated from namespace ${namespace}`;
    }
  }
  if ([splitApiVersion(apiVersion).group, apiVersion, `${apiVersion}/${kind}`].some((api) => apis.includes(api))) {
    return '--skipped-propagating-apis names its kind';
  }
  if (identify(object) === MEMBERS_OWN_CONFIG) return 'each cluster has its own';
  if (isJoinToken(object)) return 'it is a token for joining this control plane';
  return own(metadata.labels, CLAIMED_ELSEWHERE) && !isSharedService(object)
    ? `it has the label ${CLAIMED_ELSEWHERE}`
    : undefined;
}

/** Why a Namespace does not go to every cluster by itself, if it does not. */
export function whyNotEverywhere(namespace: KubeObject, exclusions: Exclusions): string | undefined {
  const { name, labels } = namespace.metadata;
  if (isTerminating(namespace)) return 'it is being deleted';
  if (own(labels, SKIP_NAMESPACE)?.toLowerCase() === 'true') return `it has the label ${SKIP_NAMESPACE}`;
  const isMembersOwn = MEMBERS_OWN_NAMESPACES.includes(name);
  return whyNotPropagated(namespace, exclusions) ?? (isMembersOwn ? 'each cluster has its own' : undefined);
}

export const isNamespace = (type: ObjectType): boolean => groupKindOf(type) === 'Namespace.';

/** Whether it is a Namespace that goes to every cluster, with no policy and no binding. */
export const goesEverywhere = (template: KubeObject, exclusions: Exclusions): boolean =>
  isNamespace(template) && !whyNotEverywhere(template, exclusions);
