// Reads kubeconfigs as kubectl does. @kubernetes/client-node refuses merged files that repeat a name, and is large.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { FlotillaError } from '@flotilla/base';
import {
  isObject,
  type JsonObject,
  listAt,
  objectAt,
  parseYamlDocuments,
  stringAt,
  valueAt,
} from '@flotilla/base/json';
import type { Endpoint } from '@flotilla/kube-client';
import { readText } from '../files/read.ts';
import { environmentProxyFor } from './environment-proxy.ts';
import { runExecPlugin } from './exec-plugin.ts';
import { FLEET_PATH } from './fleet-paths.ts';

export interface KubeconfigChoice {
  /** Without it, the files in `KUBECONFIG`, or else `~/.kube/config`. */
  readonly kubeconfig?: string;
  readonly context?: string;
}

interface ConfigFile {
  readonly path: string;
  readonly content: JsonObject;
}

/** A cluster, a user or a context. The files that it names are relative to its directory. */
export interface Section {
  readonly fields: JsonObject;
  readonly directory: string;
}

const refuse = (message: string) => new FlotillaError('BadRequest', message);

const listedPaths = () => (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
const homePath = () => join(homedir(), '.kube', 'config');

/** Whether one has been asked for, or lies in the usual place. */
export const hasKubeconfig = ({ kubeconfig, context }: KubeconfigChoice): boolean =>
  (kubeconfig ?? context ?? listedPaths()[0]) !== undefined || existsSync(homePath());

async function readFiles({ kubeconfig }: KubeconfigChoice): Promise<ConfigFile[]> {
  const usual = listedPaths().length > 0 ? listedPaths() : [homePath()];
  const paths = kubeconfig ? [kubeconfig] : usual.filter((path) => existsSync(path));
  if (paths.length === 0) {
    throw refuse(`there is no kubeconfig at ${usual.join(' or ')}: set KUBECONFIG or --kubeconfig`);
  }
  const files = paths.map(async (path) => {
    const [{ value: content } = { value: {} }] = parseYamlDocuments(path, await readText(path));
    if (!isObject(content)) throw refuse(`${path} is not a kubeconfig`);
    return { path, content };
  });
  return Promise.all(files);
}

/** Of several with one name, the first counts. */
function sectionIn(files: readonly ConfigFile[], type: 'cluster' | 'user' | 'context', name: string): Section {
  const entries = files.flatMap(({ path, content }) =>
    listAt(content, `${type}s`).map((entry) => ({ path, entry, name: stringAt(entry, 'name') })),
  );
  const found = entries.find((one) => one.name === name);
  if (found) return { fields: objectAt(found.entry, type) ?? {}, directory: dirname(resolve(found.path)) };
  const known = entries.length > 0 ? `it has ${entries.map((one) => one.name).join(', ')}` : 'it has none';
  const lack = name ? `no ${type} "${name}"` : `no current ${type}`;
  throw refuse(`${files.map(({ path }) => path).join(' with ')} has ${lack}; ${known}`);
}

async function pemIn({ fields, directory }: Section, field: string): Promise<string | undefined> {
  const [data, path] = [stringAt(fields, `${field}-data`), stringAt(fields, field)];
  const pem = data
    ? Buffer.from(data, 'base64').toString()
    : path
      ? await readText(resolve(directory, path))
      : undefined;
  if (pem?.includes('-----BEGIN ') === false) {
    throw refuse(`the kubeconfig's ${field}${data ? '-data' : ''} is not PEM`);
  }
  return pem;
}

async function credentialsOf(
  user: Section,
  cluster: JsonObject,
): Promise<Pick<Endpoint, 'token' | 'clientCertificate'>> {
  const { fields, directory } = user;
  const [cert, key] = await Promise.all([pemIn(user, 'client-certificate'), pemIn(user, 'client-key')]);
  if (!cert !== !key) throw refuse('the kubeconfig must give both client-certificate and client-key, or neither');
  const tokenFile = stringAt(fields, 'tokenFile');
  const token = tokenFile
    ? await readText(resolve(directory, tokenFile))
    : (stringAt(fields, 'token') ?? stringAt(fields, 'auth-provider', 'config', 'id-token'));
  const exec = objectAt(fields, 'exec');
  if (exec && !token && !cert) return runExecPlugin(exec, directory, cluster);
  return { token: token?.trim(), clientCertificate: cert && key ? { cert, key } : undefined };
}

function headersOf({ fields }: Section): Endpoint['headers'] {
  const [user, username, password = ''] = ['as', 'username', 'password'].map((key) => stringAt(fields, key));
  return {
    ...(user && { 'impersonate-user': user, 'impersonate-group': listAt(fields, 'as-groups').map(String) }),
    ...(username && { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` }),
  };
}

/** The chosen context, with its cluster and its user as they are written. */
export async function readContext(choice: KubeconfigChoice) {
  const files = await readFiles(choice);
  const current = files.map(({ content }) => stringAt(content, 'current-context')).find(Boolean);
  const name = choice.context ?? current ?? '';
  const context = sectionIn(files, 'context', name).fields;
  const cluster = sectionIn(files, 'cluster', stringAt(context, 'cluster') ?? '');
  const userName = stringAt(context, 'user');
  const user = userName ? sectionIn(files, 'user', userName) : { fields: {}, directory: '' };
  const address = stringAt(cluster.fields, 'server') ?? '';
  const server = address.includes('://') ? address : `https://${address}`;
  if (!/^https?:/.test(server) || !URL.canParse(server)) {
    throw refuse(`the kubeconfig's server "${address}" is not a URL`);
  }
  // With the fleet's kubeconfig in use, Flotilla's own commands still mean the control plane.
  const base = server.replace(/\/$/, '');
  return {
    name,
    context,
    cluster,
    user,
    server: base.endsWith(FLEET_PATH) ? base.slice(0, -FLEET_PATH.length) : server,
  };
}

export async function loadKubeconfig(choice: KubeconfigChoice): Promise<Endpoint & { readonly namespace?: string }> {
  const { context, cluster, user, server } = await readContext(choice);
  const [proxy, serverName] = ['proxy-url', 'tls-server-name'].map((key) => stringAt(cluster.fields, key));
  if (proxy && !URL.canParse(proxy)) throw refuse("the kubeconfig's proxy-url is not a URL");
  const proxyUrl = proxy || environmentProxyFor(server);
  const ca = await pemIn(cluster, 'certificate-authority');
  const described = {
    ...cluster.fields,
    'certificate-authority': undefined,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
  };
  return {
    namespace: stringAt(context, 'namespace'),
    server,
    ca,
    serverName,
    insecure: valueAt(cluster.fields, 'insecure-skip-tls-verify') === true,
    proxy: proxyUrl ? { url: proxyUrl } : undefined,
    headers: headersOf(user),
    ...(await credentialsOf(user, described)),
  };
}
