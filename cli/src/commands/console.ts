import { Api } from '../client/api.ts';
import { linkToConsole } from '../client/console-link.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { kubeconfigFlags } from './flags.ts';

async function printConsoleLink(options: KubeconfigChoice): Promise<void> {
  const { server, token } = (await Api.open(options)).endpoint;
  console.log(linkToConsole(server, token));
}

export const consoleCommand: CommandSpec = {
  usage: 'console',
  description: 'print a link that opens the web console as you',
  flags: kubeconfigFlags,
  examples: [''],
  run: printConsoleLink,
};
