import type { Ports } from '@flotilla/runtime';
import { Authenticator, type TokenAuthenticator } from './authenticator.ts';
import { Authorizer } from './authorizer.ts';
import type { Tokens } from './credentials.ts';
import { openDirectory } from './directory.ts';

export interface Auth {
  readonly authenticator: Authenticator;
  readonly authorizer: Authorizer;
}

/** Both go by the tokens, roles and bindings in the cache. `external` judges the tokens that are not Flotilla's own. */
export function openAuth(
  ports: Ports<'cache' | 'clock' | 'tasks'>,
  tokens: Tokens,
  external?: TokenAuthenticator,
): Auth {
  const authorizer = new Authorizer(openDirectory(ports));
  return { authorizer, authenticator: new Authenticator(authorizer, tokens, external) };
}
