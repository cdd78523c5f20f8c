import { backoff, FlotillaError, fnv1a, isFinal, messageOf, Notifier, pause } from '@flotilla/base';
import { Channel } from '@flotilla/controller';
import { type GatewayLink, tunnelSocket, type wire } from '@flotilla/rpc/agent';
import { checkTerm, type Term } from './election.ts';
import type { Identity } from './identity.ts';
import type { Agent } from './ports.ts';
import { Session } from './session.ts';
import type { State } from './works/state.ts';

const MAX_BACKOFF_MS = 8000;
/** A firewall that drops packets would otherwise hold up repairs for a whole timeout. */
const FIRST_ATTEMPT_MS = 3000;

/** Keeps a session with the gateway, and feeds the state from it. */
export class Connection {
  /** Set while the agent has a session, and has been sent all that differed. */
  session?: Session;
  /** With each such session, as it begins. */
  readonly sessions = new Channel<Session>('sessions');
  readonly changes = new Channel<wire.Changes>('changes');
  #hasTried = false;
  readonly #progress = new Notifier();

  constructor(
    private readonly agent: Agent,
    private readonly term: Term,
    private readonly identity: Identity,
    private readonly state: State,
  ) {}

  /** Resolves once the first attempt has brought the state up to date, or has failed, or takes long. */
  async tried(): Promise<void> {
    const ended = this.#progress.until(() => this.#hasTried, this.term.signal);
    await Promise.race([ended, pause(this.agent.clock, FIRST_ATTEMPT_MS, this.term.signal)]);
  }

  async nextSession(): Promise<Session> {
    await this.#progress.until(() => this.session !== undefined && !this.session.signal.aborted, this.term.signal);
    return this.session as Session;
  }

  current(): Session {
    if (this.session) return this.session;
    throw new FlotillaError('ServiceUnavailable', 'the agent is cut off from the control plane');
  }

  async run(): Promise<void> {
    const [{ clock, log, newUid, bootstrap }, { signal }] = [this.agent, this.term];
    for (let failures = 0, lastCause; !signal.aborted;) {
      const cause = await this.#connect().catch((error: unknown) => {
        if (isFinal(error)) throw error;
        return messageOf(error);
      });
      if (this.session) [failures, lastCause] = [0, undefined];
      this.#use(undefined);
      if (cause !== lastCause && !this.term.signal.aborted) {
        log.warn({ gateway: bootstrap.gateway, cause: (lastCause = cause) }, 'no session with the gateway');
      }
      // Spread out, so that a fleet does not come back all at once.
      const part = 0.5 + (fnv1a(newUid()) % 500) / 1000;
      await pause(clock, part * backoff(++failures + 1, MAX_BACKOFF_MS), signal);
    }
  }

  /** Gives why the session has ended, or nothing if the agent ended it to come back. */
  async #connect(): Promise<string | undefined> {
    const [{ identity, state, term }, { version, namespaces = [], clock }] = [this, this.agent];
    // A replica that may have been deposed must not take its successor's place.
    checkTerm(term);
    const before = identity.enrollment;
    const access = await identity.access(term.signal);
    if (identity.enrollment !== before) state.forgetAll();
    const link = this.agent.link(access);
    const session = new Session(link, clock, term.signal);
    this.agent.tasks.spawn(this.#showLifeWhileCatchingUp(session));
    try {
      const hello = { version, namespaces: [...namespaces], digests: state.digests(), reportsQuotas: true };
      for await (const { changes, tunnel, dismissal } of session.open(hello)) {
        if (changes) this.#receive(changes, session);
        if (tunnel) this.#openTunnel(tunnel, link, session);
        if (dismissal === undefined) continue;
        state.forgetAll();
        return dismissal;
      }
      return undefined;
    } finally {
      link.close();
    }
  }

  /** That can take minutes. Either end would otherwise not know whether the other is still there. */
  async #showLifeWhileCatchingUp(session: Session): Promise<void> {
    for (;;) {
      await pause(this.agent.clock, this.state.heartbeatIntervalMs, session.signal);
      if (session.signal.aborted || this.session === session) return;
      await session.ask({ heartbeat: {} }).catch(() => undefined);
    }
  }

  #receive(changes: wire.Changes, session: Session): void {
    this.state.receive(changes);
    this.changes.emit(changes);
    if (!changes.complete || this.session) return;
    this.agent.log.info({ works: this.state.works.size }, 'connected');
    this.#use(session);
    this.sessions.emit(session);
  }

  #openTunnel(id: string, link: GatewayLink, { signal }: Session): void {
    this.agent.serveTunnel(tunnelSocket({ id }, (requests, closing) => link.tunnel(requests, closing), signal));
  }

  #use(session: Session | undefined): void {
    this.session = session;
    this.#hasTried = true;
    this.agent.metrics.isConnected.set(session ? 1 : 0);
    this.#progress.notify();
  }
}
