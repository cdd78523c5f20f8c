import type { ConsoleLink } from '@flotilla/api';
import { FlotillaError, ignoring } from '@flotilla/base';
import { Api } from '../client/api.ts';
import { linkToConsole } from '../client/console-link.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { kubeconfigFlags } from './flags.ts';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

function localAddress(server: string, port: number | undefined): string {
  if (port && LOOPBACK_NAMES.includes(new URL(server).hostname)) return `http://127.0.0.1:${port}`;
  throw new FlotillaError('BadRequest', `--local is for flotilla up on this machine, which ${server} is not`);
}

async function printConsoleLink(options: KubeconfigChoice & { readonly local?: boolean }): Promise<void> {
  const api = await Api.open(options);
  const { server, token, headers } = api.endpoint;
  // A link cannot hold a client certificate. A server of an earlier version has no token to give for one.
  const ask = () => api.request('POST', '/admin/v1/console-link', {}).catch(ignoring('NotFound', 'Forbidden'));
  const given = (options.local || !token ? await ask() : undefined) as ConsoleLink | undefined;
  console.log(linkToConsole(options.local ? localAddress(server, given?.localPort) : server, given?.token ?? token));
  if (headers?.['impersonate-user']) {
    console.error("warning: a link cannot impersonate, so the console does not act as the kubeconfig's `as` user");
  }
}

export const consoleCommand: CommandSpec = {
  usage: 'console',
  description: 'print a link that opens the web console as you',
  flags: [
    flag('--local', 'for flotilla up on this machine: with no TLS, and so with no warning from the browser'),
    ...kubeconfigFlags,
  ],
  examples: ['', '--local'],
  run: printConsoleLink,
};
