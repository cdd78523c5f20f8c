import {
  type ErrorCode,
  FlotillaError,
  messageOf,
  type ObjectName,
  parseJson,
  stringAt,
  stringifyJson,
} from '@flotilla/model';
import { type Dispatcher, Pool } from 'undici';

const REQUEST_TIMEOUT = 10_000;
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

export interface Endpoint {
  readonly server: string;
  readonly token: string;
  /** PEM. Without it, the system's authorities are trusted. */
  readonly ca?: string;
  readonly insecure?: boolean;
}

export interface RequestOptions {
  readonly signal: AbortSignal;
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string;
}

/** A Kubernetes API server. One that does not answer gives `ServiceUnavailable`, and one that refuses its own message. */
export interface KubeClient {
  request(method: Dispatcher.HttpMethod, path: string, options: RequestOptions): Promise<unknown>;
  /** The JSON lines of a watch. It fails if the server is silent for this long. */
  stream(path: string, silenceMilliseconds: number, signal: AbortSignal): AsyncIterable<unknown>;
  close(): Promise<void>;
}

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
  return new FlotillaError(isDuplicate ? 'AlreadyExists' : (CODES.get(code) ?? 'InternalError'), message);
}

function unanswered(cause: unknown): never {
  if (cause instanceof FlotillaError) throw cause;
  throw new FlotillaError('ServiceUnavailable', messageOf(cause) || 'the connection failed', { cause });
}

async function contentOf({ headers, body }: Dispatcher.ResponseData): Promise<unknown> {
  const text = await body.text();
  return String(headers['content-type']).startsWith('application/json') && text ? parseJson(text) : text;
}

export function connectTo({ server, token, ca, insecure }: Endpoint): KubeClient {
  const url = new URL(server);
  const base = url.pathname.replace(/\/$/, '');
  const pool = new Pool(url.origin, {
    connect: { ca, rejectUnauthorized: !insecure, timeout: REQUEST_TIMEOUT },
    headersTimeout: 3 * REQUEST_TIMEOUT,
  });

  async function open(method: Dispatcher.HttpMethod, path: string, options: RequestOptions, bodyTimeout: number) {
    const { signal, body, contentType = 'application/json', accept = 'application/json' } = options;
    const response = await pool.request({
      method,
      path: base + path,
      headers: { accept, authorization: `Bearer ${token}`, 'content-type': contentType, 'user-agent': 'flotilla' },
      body: body === undefined ? undefined : stringifyJson(body),
      bodyTimeout,
      signal,
    });
    if (response.statusCode >= 300) throw errorFromStatus(response.statusCode, await contentOf(response));
    return response;
  }

  return {
    request: (method, path, options) =>
      open(method, path, options, 3 * REQUEST_TIMEOUT)
        .then(contentOf)
        .catch(unanswered),
    async *stream(path, silenceMilliseconds, signal) {
      const { body } = await open('GET', path, { signal }, silenceMilliseconds).catch(unanswered);
      try {
        for await (const line of linesOf(body)) yield parseJson(line);
      } catch (error) {
        unanswered(error);
      }
    },
    close: () => pool.destroy(),
  };
}

/** Not `readline`, which also ends a line at U+2028, a character that JSON may hold as it is. */
async function* linesOf(body: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of body) {
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    yield* lines.filter((line) => line !== '');
  }
}
