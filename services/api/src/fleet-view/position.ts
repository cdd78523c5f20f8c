// The view's `resourceVersion` and `continue`. They hold all of its state, so any replica can take the next request.
import { FlotillaError } from '@flotilla/base';
import { compareText, isObject, stringAt, tryParseJson, valueAt } from '@flotilla/base/json';
import { CLUSTER_SELECTOR_KEY } from '@flotilla/kinds/resource-registry';

/** Clients send it back in a URL. As base64, this leaves about 10 KiB of `MAX_HEADER_BYTES` for the rest. */
const MAX_POSITION_BYTES = 40 << 10;
/** Besides its key: a version of ten digits, and JSON's punctuation. */
const BYTES_OF_ENTRY = 16;

/** The resourceVersion of each source, by its key. */
export type Position = ReadonlyMap<string, string>;

/** In a watch event's position: the object's own version, where that is not its source's. */
export const OWN_VERSION = '';
/** In place of a source's version, while a watch has sent only some of its first objects. */
export const UNFINISHED = '-';

/** Where the next page starts. */
export interface Cursor {
  readonly position: Position;
  readonly source: string;
  /** The member's own token, in the middle of a source. */
  readonly token?: string;
}

const encoded = (json: string) => Buffer.from(json).toString('base64url');
const decoded = (text: string) => tryParseJson(Buffer.from(text, 'base64url').toString());

/** For a list or a watch, whose position names each of its sources. */
export function withinLimit<Source extends { key: string }>(sources: readonly Source[]): readonly Source[] {
  let bytes = 0;
  const most = sources.findIndex(({ key }) => (bytes += key.length + BYTES_OF_ENTRY) > MAX_POSITION_BYTES);
  if (most < 0) return sources;
  throw new FlotillaError(
    'BadRequest',
    `this would read ${sources.length} clusters, or namespaces of them, and a resourceVersion has room for ${most}: ` +
      `choose some with "flotilla get -C" or the label selector ${CLUSTER_SELECTOR_KEY}`,
  );
}

export function formatPosition(position: Position): string {
  // An object would put the names that are numbers first.
  const pairs = [...position].sort(([a], [b]) => compareText(a, b));
  return encoded(`{${pairs.map((pair) => pair.map((text) => JSON.stringify(text)).join(':')).join()}}`);
}

function positionIn(value: unknown): Position | undefined {
  if (!isObject(value)) return undefined;
  const pairs = Object.entries(value);
  return pairs.every((pair): pair is [string, string] => typeof pair[1] === 'string') ? new Map(pairs) : undefined;
}

/** Nothing for any other text, such as a member's own version. */
export const parsePosition = (text: string | null): Position | undefined => positionIn(decoded(text ?? ''));

export const formatCursor = ({ position, source, token }: Cursor): string =>
  encoded(JSON.stringify({ rv: Object.fromEntries(position), cluster: source, continue: token }));

export function parseCursor(text: string): Cursor {
  const value = decoded(text);
  const [position, source] = [positionIn(valueAt(value, 'rv')), stringAt(value, 'cluster')];
  if (!source || !position?.has(source)) {
    throw new FlotillaError('BadRequest', 'continue: this is not a token from an earlier page');
  }
  return { position, source, token: stringAt(value, 'continue') };
}

/** What a source is to be sent of a read's `resourceVersion` and `resourceVersionMatch`. */
export function versionAskedOf(query: URLSearchParams): (key: string) => Record<string, string | undefined> {
  const [text, match] = [query.get('resourceVersion'), query.get('resourceVersionMatch') ?? undefined];
  const position = parsePosition(text);
  return (key) => {
    const resourceVersion = text === '0' ? text : position?.get(key);
    return resourceVersion && resourceVersion !== UNFINISHED ? { resourceVersion, resourceVersionMatch: match } : {};
  };
}
