import { createHash } from 'node:crypto';
import { FlotillaError } from '@flotilla/model';

export interface Caller {
  readonly name: string;
  readonly groups: readonly string[];
}

/** What a caller asks to do. */
export type Action =
  | { readonly type: 'resource'; readonly verb: string; readonly resource: string; readonly namespace?: string }
  | { readonly type: 'path'; readonly path: string }
  | { readonly type: 'rpc'; readonly method: string };

export interface Tokens {
  readonly admin: string;
  /** What the services show each other. */
  readonly service: string;
}

const ADMINS = 'system:masters';
const SERVICES = 'flotilla:services';
const ANONYMOUS: Caller = { name: 'system:anonymous', groups: [] };

export const isService = ({ groups }: Caller): boolean => groups.includes(SERVICES);

function mayDo({ groups }: Caller, action: Action): boolean {
  if (groups.includes(ADMINS)) return true;
  if (action.type !== 'rpc') return false;
  return groups.includes(SERVICES) || action.method.startsWith('/grpc.health.v1.Health/');
}

/** Tokens are looked up by digest, so that the time taken tells nothing about them. */
const digest = (token: string) => createHash('sha256').update(token).digest('hex');

/** The one check that every route and RPC passes. */
export class Gate {
  readonly #callers: ReadonlyMap<string, Caller>;

  constructor(tokens: Tokens) {
    this.#callers = new Map([
      [digest(tokens.admin), { name: 'admin', groups: [ADMINS] }],
      [digest(tokens.service), { name: 'flotilla:service', groups: [SERVICES] }],
    ]);
  }

  /** Returns who sent this Authorization header, or throws if they may not do this. */
  admit(authorization: string | undefined, action: Action): Caller {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    const caller = (token && this.#callers.get(digest(token))) || ANONYMOUS;
    if (mayDo(caller, action)) return caller;
    if (caller === ANONYMOUS) throw new FlotillaError('Unauthorized', 'a valid bearer token is required');
    throw new FlotillaError('Forbidden', `user "${caller.name}" may not do this`);
  }
}
