import { type ErrorCode, FlotillaError, messageOf, pause, systemEnvironment } from '@flotilla/base';
import { listAt, parseJson, stringAt, stringifyJson } from '@flotilla/base/json';
import type { ObjectName } from '@flotilla/kube';
import type { Dispatcher } from 'undici';
import { dispatcherFor, type Endpoint } from './endpoint.ts';

const REPLY_TIMEOUT_MS = 30_000;
const MAX_ATTEMPTS = 3;
const MAX_RETRY_AFTER_MS = 5 * 60_000;
/** How long a request can take if a busy server makes it wait each time. */
export const MAX_REQUEST_MS = MAX_ATTEMPTS * (2 * REPLY_TIMEOUT_MS + MAX_RETRY_AFTER_MS);
const CODES = new Map<number, ErrorCode>([
  [400, 'BadRequest'],
  [401, 'Unauthorized'],
  [403, 'Forbidden'],
  [404, 'NotFound'],
  [405, 'MethodNotAllowed'],
  [409, 'Conflict'],
  [410, 'Expired'],
  [413, 'RequestEntityTooLarge'],
  [415, 'UnsupportedMediaType'],
  [422, 'Invalid'],
  [429, 'ServiceUnavailable'],
]);

export interface RequestOptions {
  readonly signal: AbortSignal;
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string;
  /** Unless this is false, a busy server's `Retry-After` is waited out and the request sent again. */
  readonly retryWhenThrottled?: boolean;
  /** Is given the text of each Warning header, also of a refusal. */
  readonly onWarning?: (text: string) => void;
}

/** As `accept`, it asks for an object without its content. */
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';

export type ReadOptions = Pick<RequestOptions, 'accept' | 'onWarning'>;

/** A Kubernetes API server. One that does not answer gives `ServiceUnavailable`, and one that refuses its own message. */
export interface KubeClient {
  request(method: Dispatcher.HttpMethod, path: string, options: RequestOptions): Promise<unknown>;
  /** The JSON lines of a watch. It fails if the server is silent for this long. */
  stream(path: string, silenceMilliseconds: number, signal: AbortSignal, options?: ReadOptions): AsyncIterable<unknown>;
  /** The lines of a log, for as long as it is open. */
  lines(path: string, signal: AbortSignal): AsyncIterable<string>;
  /** For the requests from now on. Those that are under way, such as watches, go on. */
  useToken(token: string | undefined): void;
  /** Later requests get new connections. It resolves once those that are under way have ended. */
  reconnect(): Promise<void>;
  close(): Promise<void>;
}

export type KubeReader = Pick<KubeClient, 'request' | 'stream'>;

export interface ResourceType {
  readonly apiVersion: string;
  readonly plural: string;
}

export function pathOf({ apiVersion, plural }: ResourceType, { namespace, name }: Partial<ObjectName> = {}): string {
  const segments = [...(namespace ? ['namespaces', namespace] : []), plural, ...(name ? [name] : [])];
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${segments.map(encodeURIComponent).join('/')}`;
}

export function errorFromStatus(code: number, status: unknown): FlotillaError {
  const message = stringAt(status, 'message') ?? `the server answered ${code}`;
  const isDuplicate = stringAt(status, 'reason') === 'AlreadyExists';
  const [group = '', kind, name = ''] = ['group', 'kind', 'name'].map((key) => stringAt(status, 'details', key));
  return new FlotillaError(isDuplicate ? 'AlreadyExists' : (CODES.get(code) ?? 'InternalError'), message, {
    subject: kind ? { group, kind, name } : undefined,
    fields: listAt(status, 'details', 'causes').map((cause) => ({
      field: stringAt(cause, 'field') ?? '',
      message: stringAt(cause, 'message') ?? '',
      reason: stringAt(cause, 'reason'),
    })),
  });
}

function unanswered(cause: unknown): never {
  if (cause instanceof FlotillaError) throw cause;
  throw new FlotillaError('ServiceUnavailable', messageOf(cause) || 'the connection failed', { cause });
}

async function contentOf({ headers, body }: Dispatcher.ResponseData): Promise<unknown> {
  const text = await body.text();
  return String(headers['content-type']).startsWith('application/json') && text ? parseJson(text) : text;
}

/** A proxy may have joined several headers into one. */
const warningsIn = ({ headers }: Dispatcher.ResponseData): string[] =>
  [...String(headers.warning ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    text.replace(/\\(.)/g, '$1'),
  );

/** How long a busy server has asked to be left alone. */
function retryAfterOf({ statusCode, headers }: Dispatcher.ResponseData): number | undefined {
  const seconds = statusCode === 429 || statusCode === 503 ? Number(headers['retry-after']) : NaN;
  return seconds >= 0 ? Math.min(seconds * 1000, MAX_RETRY_AFTER_MS) : undefined;
}

export function connectTo(endpoint: Endpoint, clock = systemEnvironment.clock, dial = dispatcherFor): KubeClient {
  const { origin, pathname } = new URL(endpoint.server);
  const base = pathname.replace(/\/$/, '');
  const identityWith = (token?: string) => ({
    ...endpoint.headers,
    ...(token && { authorization: `Bearer ${token}` }),
  });
  let identity = identityWith(endpoint.token);
  let dispatcher = dial(endpoint);
  const draining = new Set<Dispatcher>();

  async function open(method: Dispatcher.HttpMethod, path: string, options: RequestOptions, bodyTimeout: number) {
    const {
      signal,
      body,
      contentType = 'application/json',
      accept = 'application/json',
      retryWhenThrottled = true,
    } = options;
    for (let attempts = 1; ; attempts++) {
      const response = await dispatcher.request({
        origin,
        method,
        path: base + path,
        headers: { ...identity, accept, 'content-type': contentType, 'user-agent': 'flotilla' },
        body: body === undefined ? undefined : stringifyJson(body),
        headersTimeout: REPLY_TIMEOUT_MS,
        bodyTimeout,
        // undici would close the connection after a DELETE that has a body.
        reset: false,
        signal,
      });
      for (const text of warningsIn(response)) options.onWarning?.(text);
      if (response.statusCode < 300) return response;
      const refusal = errorFromStatus(response.statusCode, await contentOf(response));
      const wait = retryWhenThrottled ? retryAfterOf(response) : undefined;
      // Also before giving up, since the caller will try again.
      if (wait !== undefined) await pause(clock, wait, signal);
      if (wait === undefined || attempts === MAX_ATTEMPTS) throw refusal;
    }
  }

  async function* lines(path: string, silenceMilliseconds: number, options: RequestOptions) {
    const { body } = await open('GET', path, options, silenceMilliseconds).catch(unanswered);
    try {
      yield* linesOf(body);
    } catch (error) {
      unanswered(error);
    }
  }

  return {
    lines: (path, signal) => lines(path, 0, { signal, accept: '*/*' }),
    request: (method, path, options) => open(method, path, options, REPLY_TIMEOUT_MS).then(contentOf).catch(unanswered),
    async *stream(path, silenceMilliseconds, signal, options) {
      try {
        for await (const line of lines(path, silenceMilliseconds, { ...options, signal })) {
          if (line) yield parseJson(line);
        }
      } catch (error) {
        unanswered(error);
      }
    },
    useToken(token) {
      identity = identityWith(token);
    },
    async reconnect() {
      const old = dispatcher;
      dispatcher = dial(endpoint);
      draining.add(old);
      await old.close().finally(() => draining.delete(old));
    },
    async close() {
      await Promise.all([dispatcher, ...draining].map((one) => one.destroy()));
    },
  };
}

/** Not `readline`, which also ends a line at U+2028, a character that JSON may hold as it is. */
export async function* linesOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of body) {
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
  if (unfinished) yield unfinished;
}
