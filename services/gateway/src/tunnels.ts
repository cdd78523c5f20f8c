import { FlotillaError, Scope, unlessAborted, withTimeout } from '@flotilla/base';
import type { Authenticate, Call, StreamHandler, wire } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { Sessions } from './session/sessions.ts';

const OPEN_TIMEOUT_MS = 10_000;

type Chunks = AsyncIterator<{ readonly data?: Buffer }>;

interface Pending {
  readonly cluster: string;
  readonly fromApi: Chunks;
  /** Ends with either call, or with the agent's session. */
  readonly scope: Scope;
  readonly onOpen: (fromAgent: Chunks) => void;
}

const notAskedFor = () => new FlotillaError('NotFound', 'no such tunnel was asked for');

async function* relay(chunks: Chunks, scope: Scope): AsyncIterable<{ data?: Buffer }> {
  try {
    for (;;) {
      const next = await unlessAborted(chunks.next(), scope.signal).catch(() => undefined);
      if (!next || next.done) return;
      yield { data: next.value.data };
    }
  } finally {
    scope.end();
  }
}

/** Joins a call from the api service to one from an agent. An agent can open no tunnel that it was not asked for. */
export class Tunnels {
  readonly #pending = new Map<string, Pending>();

  constructor(
    private readonly ports: Ports<'clock' | 'newUid'>,
    private readonly sessions: Sessions,
  ) {}

  readonly dial: StreamHandler<wire.DialRequest, wire.DialResponse> = (requests, call) => this.#dial(requests, call);
  readonly accept: StreamHandler<wire.TunnelRequest, wire.TunnelResponse> = (requests, call) =>
    this.#accept(requests, call);

  async *#dial(requests: AsyncIterable<wire.DialRequest>, { signal }: Call) {
    const fromApi = requests[Symbol.asyncIterator]();
    const { cluster = '' } = ((await fromApi.next()).value ?? {}) as wire.DialRequest;
    const session = this.sessions.get(cluster);
    if (!session) throw new FlotillaError('ServiceUnavailable', 'its agent is not connected');
    const [id, scope] = [this.ports.newUid(), new Scope(session.signal)];
    signal.addEventListener('abort', scope.end);
    const opened = new Promise<Chunks>((onOpen) => this.#pending.set(id, { cluster, fromApi, scope, onOpen }));
    session.askForTunnel(id);
    const fromAgent = await withTimeout(this.ports.clock, OPEN_TIMEOUT_MS, scope.signal, (waiting) =>
      unlessAborted(opened, waiting),
    );
    this.#pending.delete(id);
    if (!fromAgent) throw new FlotillaError('ServiceUnavailable', 'its agent did not open a tunnel');
    yield* relay(fromAgent, scope);
  }

  /** Before any message is read, so that calls which nobody has asked for cost nothing. */
  expecting(authenticate: Authenticate): Authenticate {
    return async (credentials) => {
      const caller = await authenticate(credentials);
      if (![...this.#pending.values()].some(({ cluster }) => cluster === caller.agent?.cluster)) throw notAskedFor();
      return caller;
    };
  }

  async *#accept(requests: AsyncIterable<wire.TunnelRequest>, { caller, signal }: Call) {
    const fromAgent = requests[Symbol.asyncIterator]();
    const first = await withTimeout(this.ports.clock, OPEN_TIMEOUT_MS, signal, (waiting) =>
      unlessAborted(fromAgent.next(), waiting),
    );
    const { id = '' } = (first?.value ?? {}) as wire.TunnelRequest;
    const pending = this.#pending.get(id);
    if (!pending || pending.cluster !== caller.agent?.cluster) throw notAskedFor();
    this.#pending.delete(id);
    signal.addEventListener('abort', pending.scope.end);
    pending.onOpen(fromAgent);
    yield* relay(pending.fromApi, pending.scope);
  }
}
