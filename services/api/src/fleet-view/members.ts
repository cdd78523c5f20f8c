// Requests to the members as one caller, whose replies are read here and not passed on as they are.
import type { Caller } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { tryParseJson } from '@flotilla/base/json';
import { errorFromStatus } from '@flotilla/kube-client';
import { CLUSTER_TIMEOUT_MS } from '../members/fan-out.ts';
import type { MemberPath, MemberProxy } from '../members/proxy.ts';
import type { ReplyBudget } from './budget.ts';
import { malformed } from './part.ts';

/** A member checks the caller's rights only when a watch opens, so each is opened again after this long. */
export const MEMBER_WATCH_SECONDS = 300;
const WRITE_TIMEOUT_MS = 60_000;
const MAX_EVENT_BYTES = 8 << 20;
const NEWLINE = 10;

export interface Sent extends MemberPath {
  readonly accept: string;
  readonly method?: string;
  readonly body?: Buffer;
  readonly contentType?: string;
}

export interface Members {
  /** Whatever the member answers. */
  send(sent: Sent, signal: AbortSignal): Promise<{ code: number; body: unknown; warnings: readonly string[] }>;
  /** Throws the member's refusal. */
  read(sent: Sent, signal: AbortSignal): Promise<unknown>;
  /** Resolves once the member has accepted. It is read no faster than its events are taken. */
  watch(sent: Sent, signal: AbortSignal): Promise<AsyncIterable<unknown>>;
  /** Says that the replies so far are no longer held. */
  release(): void;
}

const parsed = (bytes: Buffer) => tryParseJson(bytes.toString());

/** One busy member is only missing. As 429, it would be taken for this server's own, which fails the whole request. */
const refusalOf = (code: number, status: unknown) =>
  code === 429 ? new FlotillaError('ServiceUnavailable', 'the member is busy') : errorFromStatus(code, status);

export async function* eventsIn(cluster: string, body: AsyncIterable<Buffer>): AsyncIterable<unknown> {
  let [pieces, length]: [Buffer[], number] = [[], 0];
  for await (let chunk of body) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      const line = Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
      if (line.length > 0) yield parsed(line);
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > MAX_EVENT_BYTES) throw malformed(cluster);
  }
}

export function membersAs(
  proxy: MemberProxy,
  caller: Caller,
  userAgent: string | undefined,
  held: ReplyBudget,
): Members {
  function open(sent: Sent, signal: AbortSignal, headersTimeout = WRITE_TIMEOUT_MS, bodyTimeout = headersTimeout) {
    const { method = 'GET', accept, body, contentType } = sent;
    const headers = { accept, 'content-type': contentType, 'user-agent': userAgent };
    return proxy.request(sent, caller, { method, headers, body, signal, headersTimeout, bodyTimeout });
  }

  async function send(sent: Sent, signal: AbortSignal) {
    const { statusCode: code, headers, body } = await open(sent, signal);
    const bytes = await held.read(body).catch((cause: unknown) => {
      if (cause instanceof FlotillaError) throw cause;
      throw new FlotillaError('ServiceUnavailable', `cluster "${sent.cluster}" broke off its answer`, { cause });
    });
    return { code, body: parsed(bytes), warnings: [headers.warning ?? []].flat() };
  }

  return {
    send,
    async read(sent, signal) {
      const { code, body } = await send(sent, signal);
      if (code >= 300) throw refusalOf(code, body);
      return body;
    },
    async watch(sent, signal) {
      const { statusCode, body } = await open(sent, signal, CLUSTER_TIMEOUT_MS, (MEMBER_WATCH_SECONDS + 30) * 1000);
      if (statusCode !== 200) throw refusalOf(statusCode, parsed(await held.read(body)));
      // It may be aborted before anything has begun to read it.
      body.on('error', () => undefined);
      return eventsIn(sent.cluster, body);
    },
    release: () => held.release(),
  };
}
