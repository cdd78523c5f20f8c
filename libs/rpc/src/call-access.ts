import type { Action, Audit, Authorizer, Caller, ResourceAction } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { Dial, InspectRegistry, Interpret, ListCached, Match, Schedule } from './methods.ts';
import { PERMISSIONS } from './permissions.ts';

const READS = ['get', 'list', 'watch'];
/** What the services ask each other: the interpreter's questions, and requests that one of them has already let in. */
const BETWEEN_SERVICES = [Interpret, Match, Schedule, Dial, ListCached, InspectRegistry].map(({ path }) => path);

/** The rights of one call, checked for each of its messages, and the record of what it changed. */
export class CallAccess {
  /** For each request that has not been answered, in order, the change that it asks for. */
  readonly #unanswered: (ResourceAction | undefined)[] = [];
  #lastNeeds: readonly Action[] = [];

  constructor(
    private readonly server: { readonly authorizer: Authorizer; readonly audit: Audit },
    private readonly caller: Caller,
    private readonly uri: string,
    private readonly source: string,
    /** The method has its own authentication, and its handler decides what the caller may do. */
    private readonly isSelfGuarded: boolean,
  ) {}

  readonly require = (...actions: readonly Action[]): void => {
    if (!this.#isOutsideRbac) this.server.authorizer.check(this.caller, ...actions);
  };

  get #isOutsideRbac(): boolean {
    return this.isSelfGuarded || (this.caller.isService === true && BETWEEN_SERVICES.includes(this.uri));
  }

  admit<T extends object>(request: T): T {
    if (this.#isOutsideRbac) return request;
    const needs = PERMISSIONS.get(this.uri)?.(request);
    if (!needs) throw new FlotillaError('Forbidden', "this RPC is internal, and needs the services' own credential");
    this.#unanswered.push(needs.find(({ verb }) => !READS.includes(verb)));
    this.#lastNeeds = needs;
    this.require(...needs);
    return request;
  }

  /** A watch is answered for a long time, in which its rights can be taken away. */
  answered(): void {
    if (this.#unanswered.length > 0) this.#record(this.#unanswered.shift(), 'OK');
    else this.require(...this.#lastNeeds);
  }

  ended(outcome: string): void {
    for (const action of this.#unanswered.splice(0)) this.#record(action, outcome);
  }

  #record(action: ResourceAction | undefined, outcome: string): void {
    const { caller, uri, source } = this;
    if (action) this.server.audit({ caller, action, uri, source, outcome });
  }
}
