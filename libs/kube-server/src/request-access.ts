import type { IncomingMessage } from 'node:http';
import { TLSSocket } from 'node:tls';
import type { Action, Audit, Auth, Caller, RequestCredentials } from '@flotilla/auth';
import type { Limit, Ticket, UserLimits } from './user-limits.ts';

/** One request, once it is known who sent it. */
export interface RequestAccess {
  readonly caller: Caller;
  /** Throws unless the caller may do this. */
  require(...actions: readonly Action[]): void;
  /** Has this written to the audit log, with the outcome. It replaces what was noted before. */
  note(action: Action): void;
  noteDryRun(): void;
  /** Counts the request against its user's limit until it leaves. It may have to wait for its turn. */
  occupy(limit: Limit): Ticket['turn'];
  /** Writes what was noted, once. */
  record(code: number): void;
  leave(): void;
  /** For a request that the server makes for this one, and that takes no further place among the user's. */
  inner(url: string): RequestAccess;
}

/** Node reads headers as Latin-1, and names are UTF-8. */
const asText = (value: string) => Buffer.from(value, 'latin1').toString();

export const credentialsOf = ({ headersDistinct, socket }: IncomingMessage): RequestCredentials => ({
  header: (name) => headersDistinct[name]?.map(asText) ?? [],
  certificate: socket instanceof TLSSocket && socket.authorized ? socket.getPeerCertificate() : undefined,
});

/** Without the query, which for a command run in a pod may hold anything. */
const pathIn = (url = '') => url.split('?')[0] ?? '';

/** Finds out who each request is from, limits how many there are, and keeps the audit log. */
export function requestAuthenticator(auth: Auth, audit: Audit, limits: UserLimits) {
  function accessOf(caller: Caller, uri: string, source: string | undefined): RequestAccess {
    let isDryRun = false;
    let noted: Action | undefined;
    const tickets: Ticket[] = [];
    return {
      caller,
      require: (...actions) => auth.authorizer.check(caller, ...actions),
      note: (action) => void (noted = action),
      noteDryRun: () => void (isDryRun = true),
      occupy(limit) {
        const ticket = limits.enter((caller.impersonator ?? caller).name, limit);
        tickets.push(ticket);
        return ticket.turn;
      },
      leave() {
        for (const { leave } of tickets.splice(0)) leave();
      },
      record(outcome) {
        if (noted && !('path' in noted)) {
          audit({ caller, action: noted, uri, source, isDryRun, outcome });
        }
        noted = undefined;
      },
      inner: (url) => ({ ...accessOf(caller, pathIn(url), source), occupy: () => undefined }),
    };
  }

  return async (request: IncomingMessage): Promise<RequestAccess> => {
    const [uri, source] = [pathIn(request.url), request.socket.remoteAddress];
    const caller = await auth.authenticator.authenticate(credentialsOf(request), (known, action) =>
      audit({ caller: known, action, uri, source, outcome: 403 }),
    );
    return accessOf(caller, uri, source);
  };
}
