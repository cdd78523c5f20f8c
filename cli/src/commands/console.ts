import { Api } from '../client/api.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';

/** The build puts them beside the command. */
export const CONSOLE_FILES = new URL('console/', import.meta.url);

/** A browser sends no fragment to a server, so the token is in no log. */
export const linkToConsole = (server: string, token: string | undefined): string =>
  `${server.replace(/\/$/, '')}/console/${token ? `#token=${encodeURIComponent(token)}` : ''}`;

export async function printConsoleLink(options: KubeconfigChoice): Promise<void> {
  const { server, token } = (await Api.open(options)).endpoint;
  console.log(linkToConsole(server, token));
}
