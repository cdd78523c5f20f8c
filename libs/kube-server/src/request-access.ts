import type { IncomingMessage } from 'node:http';
import { TLSSocket } from 'node:tls';
import type { Action, Audit, Auth, Caller } from '@flotilla/auth';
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
}

/** Node reads headers as Latin-1, and names are UTF-8. */
const asText = (value: string) => Buffer.from(value, 'latin1').toString();

/** Finds out who each request is from, limits how many there are, and keeps the audit log. */
export function requestAuthenticator(auth: Auth, audit: Audit, limits: UserLimits) {
  return async ({ headersDistinct, socket, url = '' }: IncomingMessage): Promise<RequestAccess> => {
    const source = socket.remoteAddress;
    // Without the query, which for a command run in a pod may hold anything.
    const [uri = ''] = url.split('?');
    const credentials = {
      header: (name: string) => headersDistinct[name]?.map(asText) ?? [],
      certificate: socket instanceof TLSSocket && socket.authorized ? socket.getPeerCertificate() : undefined,
    };
    const caller = await auth.authenticator.authenticate(credentials, (known, action) =>
      audit({ caller: known, action, uri, source, outcome: 403 }),
    );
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
    };
  };
}
