import { type ObjectName, splitApiVersion } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

export interface ResourceAction extends Partial<ObjectName> {
  readonly verb: string;
  readonly group: string;
  /** With its subresource, if any: `deployments/scale`. */
  readonly resource: string;
}

/** What a caller asks to do. With no namespace, it is asked of all of them. */
export type Action = ResourceAction | { readonly verb: string; readonly path: string };

export function actionOn(
  verb: string,
  { apiVersion, plural }: Pick<Kind, 'apiVersion' | 'plural'>,
  { namespace, name }: Partial<ObjectName> = {},
): ResourceAction {
  return {
    verb,
    group: splitApiVersion(apiVersion).group,
    resource: plural,
    namespace: namespace || undefined,
    name: name || undefined,
  };
}

/** In Kubernetes' words, which scripts look for. */
export function describeAction(action: Action): string {
  if ('path' in action) return `${action.verb} path "${action.path}"`;
  const { verb, resource, group, namespace } = action;
  return `${verb} resource "${resource}" in API group "${group}" ${namespace ? `in the namespace "${namespace}"` : 'at the cluster scope'}`;
}

export function describeRefusal(user: string, action: Action): string {
  const why = `forbidden: User "${user}" cannot ${describeAction(action)}`;
  if ('path' in action) return why;
  const collection = [action.resource.split('/')[0], action.group].filter(Boolean).join('.');
  return `${collection}${action.name ? ` "${action.name}"` : ''} is ${why}`;
}
