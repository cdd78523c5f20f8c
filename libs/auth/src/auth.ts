import type { Ports } from '@flotilla/runtime';
import type { RotatingTokens } from './account-tokens.ts';
import { openAccounts } from './accounts.ts';
import { Authenticator, type TokenAuthenticator } from './authenticator.ts';
import type { Authorities } from './authorities.ts';
import { Authorizer } from './authorizer.ts';
import type { Tokens } from './credentials.ts';
import { openDirectory } from './directory.ts';

export interface Auth {
  readonly authenticator: Authenticator;
  readonly authorizer: Authorizer;
  readonly accountTokens: RotatingTokens;
}

/** It goes by the tokens, roles and bindings in the cache. `external` judges the tokens that are not Flotilla's own. */
export function openAuth(
  ports: Ports<'cache' | 'clock' | 'tasks'>,
  { authorities, tokens }: { readonly authorities: Authorities; readonly tokens: Tokens },
  external?: TokenAuthenticator,
): Auth {
  const authorizer = new Authorizer(openDirectory(ports));
  const accounts = openAccounts(ports, authorities);
  return {
    authorizer,
    authenticator: new Authenticator(authorizer, tokens, authorities, accounts, external),
    accountTokens: accounts.tokens,
  };
}
