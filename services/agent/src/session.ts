import { type Clock, type ErrorCode, FlotillaError, Scope } from '@flotilla/base';
import { type GatewayLink, Outbox, type wire } from '@flotilla/rpc/agent';

/** Heartbeats are requests too, so this is also how a dead connection is noticed. */
const REPLY_TIMEOUT_MS = 30_000;

type Request = Omit<wire.SyncRequest, 'id' | 'hello' | 'message'>;

/** One stream to the gateway. */
export class Session {
  readonly #scope: Scope;
  readonly #outbox: Outbox<wire.SyncRequest>;
  readonly #waiting = new Map<number, (reply: wire.Reply) => void>();
  #lastId = 0;
  #failure?: Error;
  #cancelWait?: () => void;

  constructor(
    private readonly link: GatewayLink,
    private readonly clock: Clock,
    parent: AbortSignal,
  ) {
    this.#scope = new Scope(parent);
    this.#outbox = new Outbox(this.signal);
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  hasEnded(): boolean {
    return this.#scope.ended();
  }

  end(failure?: Error): void {
    if (!this.#scope.ended()) this.#failure = failure;
    this.#scope.end();
  }

  /** All that the gateway sends, but for its replies. */
  async *open(hello: wire.Hello): AsyncIterable<wire.SyncResponse> {
    this.#outbox.send({ hello });
    this.#expectAnswer();
    try {
      for await (const response of this.link.sync(this.#outbox, this.signal)) {
        if (response.reply) this.#settle(response.reply);
        else yield response;
        this.#expectAnswer(this.#waiting.size > 0);
      }
    } catch (error) {
      this.end(error as Error);
    } finally {
      this.end();
      this.#expectAnswer(false);
      for (const answer of this.#waiting.values()) {
        answer({ errorCode: 'ServiceUnavailable', error: 'the session has ended' });
      }
    }
    if (this.#failure) throw this.#failure;
  }

  /** A refusal is thrown. */
  async ask(request: Request): Promise<wire.Reply> {
    if (this.#scope.ended()) throw new FlotillaError('ServiceUnavailable', 'the session has ended');
    const id = ++this.#lastId;
    if (this.#waiting.size === 0) this.#expectAnswer();
    const reply = await new Promise<wire.Reply>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#outbox.send({ id, ...request });
    });
    if (reply.errorCode) throw new FlotillaError(reply.errorCode as ErrorCode, reply.error ?? '');
    return reply;
  }

  #settle(reply: wire.Reply): void {
    this.#waiting.get(reply.id ?? 0)?.(reply);
    this.#waiting.delete(reply.id ?? 0);
  }

  /** Any message shows that the connection lives, since on a slow link a reply can be far behind the Works. */
  #expectAnswer(isExpected = true): void {
    this.#cancelWait?.();
    const giveUp = () => this.end(new FlotillaError('ServiceUnavailable', `no answer in ${REPLY_TIMEOUT_MS / 1000} s`));
    this.#cancelWait = isExpected ? this.clock.after(REPLY_TIMEOUT_MS, giveUp) : undefined;
  }
}
