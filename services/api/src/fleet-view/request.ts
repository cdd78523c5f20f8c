// A request to the view, and how it is put to many sources at once.
import { type Clock, FlotillaError, hasCode } from '@flotilla/base';
import { pathOf } from '@flotilla/kube-client';
import type { ResourcePath } from '@flotilla/kube-server';
import { fanOut, type Gap } from '../members/fan-out.ts';
import { gapWarnings } from '../members/gap-warnings.ts';
import type { Members } from './members.ts';
import type { Presentation } from './present.ts';
import type { Source } from './sources.ts';

/** What is needed to ask the members anything. */
export interface Asking {
  readonly clock: Clock;
  readonly members: Members;
  /** As they are now, which changes during a watch. */
  readonly sources: () => readonly Source[];
  /** What the answer leaves out. It becomes the reply's warnings. */
  readonly gaps: Gap[];
  readonly signal: AbortSignal;
}

/** Its name and its selectors are in the members' terms. */
export interface ViewRequest extends Asking, Presentation, ResourcePath {
  /** What kubectl says that it is running, such as `kubectl logs`. */
  readonly command: string;
}

export type Outcome<T> = { readonly source: Source } & (
  { readonly value: T; readonly gap?: undefined } | { readonly gap: Gap }
);

const gapOf = (cluster: string, { reason, error }: Gap): Gap => ({
  cluster,
  reason: hasCode(error, 'Forbidden') ? 'refused' : hasCode(error, 'RequestEntityTooLarge') ? 'too_large' : reason,
  error,
});

/** One outcome for each source, in order. One that is not ready is not asked. */
export async function askEach<T>(
  { clock, signal }: Pick<Asking, 'clock' | 'signal'>,
  sources: readonly Source[],
  read: (source: Source, signal: AbortSignal) => Promise<T>,
): Promise<Outcome<T>[]> {
  const ready = new Map(sources.filter(({ isReady }) => isReady).map((source) => [source.key, source]));
  const readOne = async (key: string, deadline: AbortSignal) => [await read(ready.get(key) as Source, deadline)];
  const { answers, gaps } = await fanOut(clock, [...ready.keys()], readOne, signal);
  const busy = gaps.find(({ error }) => hasCode(error, 'TooManyRequests'));
  if (busy) throw busy.error;
  const values = new Map(answers.map(({ cluster: key, items }) => [key, items[0] as T]));
  const failures = new Map(gaps.map((gap) => [gap.cluster, gap]));
  return sources.map((source) => {
    const { key, cluster } = source;
    if (values.has(key)) return { source, value: values.get(key) as T };
    return { source, gap: gapOf(cluster, failures.get(key) ?? { cluster, reason: 'not_ready' }) };
  });
}

export const valuesIn = <T>(outcomes: readonly Outcome<T>[]): T[] =>
  outcomes.flatMap((one) => (one.gap ? [] : [one.value]));
export const gapsIn = (outcomes: readonly Outcome<unknown>[]): Gap[] => outcomes.flatMap(({ gap }) => gap ?? []);

/** Each once. A member that says that it has no such thing is not missing. */
export const missingIn = (gaps: readonly Gap[]): Gap[] => [
  ...new Map(gaps.filter(({ reason }) => reason !== 'not_served').map((gap) => [gap.cluster, gap])).values(),
];

/** The error for a request that no source has answered. An empty list would say that there is nothing. */
export function failureOf(gaps: readonly Gap[]): unknown {
  const missing = missingIn(gaps);
  const refusal = missing.find(({ error }) =>
    hasCode(error, 'BadRequest', 'Invalid', 'Forbidden', 'MethodNotAllowed', 'RequestEntityTooLarge'),
  );
  if (refusal ?? missing.length === 0) return (refusal ?? gaps[0])?.error;
  return new FlotillaError('ServiceUnavailable', `no cluster answered: ${gapWarnings(missing).join('; ')}`);
}

export function pathOn(
  { apiVersion, plural, name, subresource }: ResourcePath,
  { namespace }: Source,
  parameters: URLSearchParams | Readonly<Record<string, string | null | undefined>> = {},
  tail = '',
): string {
  const type = { apiVersion: apiVersion.split('/').map(encodeURIComponent).join('/'), plural };
  const pairs = parameters instanceof URLSearchParams ? [...parameters] : Object.entries(parameters);
  const query = new URLSearchParams(pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string'));
  const rest = (subresource ? `/${encodeURIComponent(subresource)}` : '') + tail;
  return pathOf(type, { namespace, name }) + rest + (query.size > 0 ? `?${query.toString()}` : '');
}

/** The view reads JSON, whatever the client prefers. */
export function acceptFor(form: Presentation['form'], shape: 'one' | 'list'): string {
  const metadata = shape === 'list' ? 'PartialObjectMetadataList' : 'PartialObjectMetadata';
  const choice = `application/json;as=${form === 'table' ? 'Table' : metadata};g=meta.k8s.io;v=v1,`;
  return `${form === 'whole' ? '' : choice}application/json`;
}

/** What every read sends. A row without its object's metadata could not be placed. */
export const selectionOf = ({ query, form }: Presentation) => ({
  labelSelector: query.get('labelSelector'),
  fieldSelector: query.get('fieldSelector'),
  includeObject: form === 'table' && query.get('includeObject') === 'Object' ? 'Object' : undefined,
});

/** Any int64, as in Kubernetes. Infinity stands for no limit. */
export function limitIn(query: URLSearchParams): number {
  const text = query.get('limit') || '0';
  if (!/^-?\d{1,19}$/.test(text)) throw new FlotillaError('BadRequest', `limit must be a whole number, not "${text}"`);
  return Number(text) > 0 ? Math.min(Number(text), Number.MAX_SAFE_INTEGER) : Infinity;
}
