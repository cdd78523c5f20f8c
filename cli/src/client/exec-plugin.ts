import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { FlotillaError, messageOf } from '@flotilla/base';
import { type JsonObject, listAt, objectAt, stringAt, tryParseJson } from '@flotilla/base/json';
import type { Endpoint } from '@flotilla/kube-client';

/** Runs a kubeconfig's credential plugin, which may talk to the user on the terminal. */
export async function runExecPlugin(
  exec: JsonObject,
  directory: string,
  cluster: JsonObject,
): Promise<Pick<Endpoint, 'token' | 'clientCertificate'>> {
  const command = stringAt(exec, 'command') ?? '';
  const refuse = (why: string) => new FlotillaError('Unauthorized', `the kubeconfig's plugin "${command}" ${why}`);
  if (!command) throw refuse('has no command');
  const interactive = isatty(0) && exec.interactiveMode !== 'Never';
  const request = {
    apiVersion: exec.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive, cluster: exec.provideClusterInfo === true ? cluster : undefined },
  };
  const variables = listAt(exec, 'env').map((one) => [stringAt(one, 'name') ?? '', stringAt(one, 'value')] as const);

  const plugin = spawn(
    command.includes('/') ? resolve(directory, command) : command,
    listAt(exec, 'args').map(String),
    {
      env: { ...process.env, ...Object.fromEntries(variables), KUBERNETES_EXEC_INFO: JSON.stringify(request) },
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    },
  );
  const [output] = await Promise.all([text(plugin.stdout), once(plugin, 'close')]).catch((cause: unknown) => {
    const why = stringAt(cause, 'code') === 'ENOENT' ? 'is not installed' : `cannot be run: ${messageOf(cause)}`;
    throw refuse([why, stringAt(exec, 'installHint')].filter(Boolean).join('\n'));
  });
  if (plugin.exitCode !== 0) throw refuse(`failed (${plugin.signalCode ?? `exit code ${String(plugin.exitCode)}`})`);

  const status = objectAt(tryParseJson(output), 'status');
  const [token, cert, key] = ['token', 'clientCertificateData', 'clientKeyData'].map((field) =>
    stringAt(status, field),
  );
  const clientCertificate = cert && key ? { cert, key } : undefined;
  if (!token && !clientCertificate) throw refuse('printed no ExecCredential with a token or a certificate');
  return { token, clientCertificate };
}
