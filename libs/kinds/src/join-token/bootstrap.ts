import { FlotillaError } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { parseJoinToken } from './secret.ts';

/** The content of a bootstrap file: all that an agent needs to find the control plane, and to ask to join. */
export interface Bootstrap {
  /** HOST:PORT. */
  readonly gateway: string;
  /** The control plane's authority, in PEM. */
  readonly ca: string;
  readonly token: string;
  /** Left out of a file that is for many clusters. */
  readonly cluster?: string;
}

export function bootstrapIn(content: unknown, source: string): Bootstrap {
  const [gateway = '', ca = '', token = ''] = ['gateway', 'ca', 'token'].map((field) => stringAt(content, field));
  const [fault] = [
    !/^\S+:\d{1,5}$/.test(gateway) && '"gateway" must be HOST:PORT',
    !/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/.test(ca) && '"ca" must be a certificate in PEM',
    !parseJoinToken(token) && '"token" must be a join token',
  ].filter(Boolean);
  if (fault) {
    throw new FlotillaError('BadRequest', `${source} is not a bootstrap file from flotilla join --pull: ${fault}`);
  }
  return { gateway, ca, token, cluster: stringAt(content, 'cluster') };
}
