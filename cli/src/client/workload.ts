import { type Binding, FlotillaError, keyOf, ResourceBinding, splitApiVersion } from '@flotilla/model';
import { Api } from './api.ts';
import type { KubeconfigChoice } from './kubeconfig.ts';

export interface WorkloadOptions extends KubeconfigChoice {
  readonly namespace?: string;
}

/** `deployment.apps/web`, as kubectl prints it. */
export const describeWorkload = ({ spec: { resource } }: Binding): string =>
  `${[resource.kind.toLowerCase(), splitApiVersion(resource.apiVersion).group].filter(Boolean).join('.')}/${resource.name}`;

/** The binding of a workload that is named as kubectl takes it: `deploy/web`, `deployments.apps/web` or `deployment web`. */
export async function findWorkload(
  words: readonly string[],
  options: WorkloadOptions,
): Promise<{ api: Api; binding: Binding }> {
  const [, type = '', group, name] = /^([^./]+)(?:\.([^/]+))?\/([^/]+)$/.exec(words.join('/')) ?? [];
  if (!name) {
    throw new FlotillaError(
      'BadRequest',
      `name the workload as KIND/NAME, such as deployment/web, not "${words.join(' ')}"`,
    );
  }
  const api = await Api.open(options);
  const namespace = options.namespace ?? api.namespace;
  for (const binding of await api.list(ResourceBinding, namespace)) {
    const { resource } = binding.spec;
    if (resource.name !== name || (group && group !== splitApiVersion(resource.apiVersion).group)) continue;
    if ((await api.typeOf(resource)).aliases.includes(type.toLowerCase())) return { api, binding };
  }
  throw new FlotillaError('NotFound', `there is no ${type} "${keyOf({ namespace, name })}" that a policy propagates`);
}
