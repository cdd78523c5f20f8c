// Where a server listens.
import { FlotillaError, messageOf } from '@flotilla/base';

export interface Address {
  readonly host: string;
  readonly port: number;
}

export const formatAddress = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

export const isWildcard = ({ host }: Address): boolean => host === '0.0.0.0' || host === '::';

/** Names the address in the error of a server that could not take it. */
export const listening = <T>(address: Address, attempt: Promise<T>): Promise<T> =>
  attempt.catch((cause: unknown) => {
    const why = messageOf(cause).includes('EADDRINUSE') ? 'the port is in use' : messageOf(cause);
    throw new FlotillaError('ServiceUnavailable', `cannot listen on ${formatAddress(address)}: ${why}`, { cause });
  });
