import { resolve } from 'node:path';
import { FlotillaError } from '@flotilla/base';
import { type JsonObject, stringAt, withValueAt } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { pathOf } from '@flotilla/kube-client';
import { stringify } from 'yaml';
import { FLEET_PATH } from '../client/fleet-paths.ts';
import { type KubeconfigChoice, readContext, type Section } from '../client/kubeconfig.ts';
import { throughProxy } from '../client/member.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { kubeconfigFlags } from './flags.ts';

const FILE_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];
/** How the server ends in a kubeconfig for one member. */
const MEMBER_PROXY = new RegExp(`${pathOf(Cluster)}/[^/]+/proxy$`);

interface KubeconfigOptions extends KubeconfigChoice {
  readonly fleet?: boolean;
  readonly cluster?: string;
}

/** The new file may be kept anywhere. A command without a directory is looked up in the PATH. */
function withAbsolutePaths({ fields, directory }: Section): JsonObject {
  const isPluginFile = /[/\\]/.test(stringAt(fields, 'exec', 'command') ?? '');
  const paths = [
    ...FILE_FIELDS.map((field) => [field]),
    ['auth-provider', 'config', 'idp-certificate-authority'],
    ...(isPluginFile ? [['exec', 'command']] : []),
  ];
  return paths.reduce((changed, path) => {
    const file = stringAt(fields, ...path);
    return file ? withValueAt(changed, path, resolve(directory, file)) : changed;
  }, fields);
}

/** The user is copied as it is written, so that a plugin or a token file goes on giving fresh credentials. */
export async function proxyKubeconfig(options: KubeconfigOptions): Promise<string> {
  const { fleet = false, cluster: member } = options;
  if (fleet === Boolean(member)) throw new FlotillaError('BadRequest', 'give either --fleet or --cluster NAME');
  const { name: original, context, cluster, user, server } = await readContext(options);
  const name = `${original.replace(/-fleet$/, '')}-${member || 'fleet'}`;
  const path = member ? throughProxy(member, '') : FLEET_PATH;
  const controlPlane = server.replace(/\/$/, '').replace(MEMBER_PROXY, '');
  const userName = stringAt(context, 'user');
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { ...context, cluster: name } }],
    clusters: [{ name, cluster: { ...withAbsolutePaths(cluster), server: controlPlane + path } }],
    users: userName ? [{ name: userName, user: withAbsolutePaths(user) }] : [],
  };
  return stringify(config, { lineWidth: 0, version: '1.1' });
}

export const kubeconfigCommand: CommandSpec = {
  usage: 'kubeconfig',
  description: 'print a kubeconfig with which kubectl and k9s see the members',
  flags: [
    flag('--fleet', 'all of them, as one cluster'),
    flag('--cluster <name>', 'this one, as it is'),
    ...kubeconfigFlags,
  ],
  examples: ['--fleet >fleet.kubeconfig', '--cluster east >east.kubeconfig'],
  run: async (options: KubeconfigOptions) => void process.stdout.write(await proxyKubeconfig(options)),
};
