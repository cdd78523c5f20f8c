import { keyOf, type KubeObject } from '@flotilla/kube';
import type { Lane } from './queue.ts';
import type { Change, Lister, Source } from './source.ts';

type Keys = string | undefined | readonly (string | undefined)[];

/** What a watch asks of the controller that it triggers. */
export interface Triggered {
  enqueue(key: string, lane: Lane, goesFirst?: boolean): void;
  /** Whether the controller itself has just written this. It may miss a write, which costs only a reconcile. */
  isOwnWrite(object: KubeObject): boolean;
}

export interface Watch {
  /** That of its source. */
  readonly name: string;
  start(controller: Triggered, signal: AbortSignal): void;
  /** The keys that the source's objects lead to as they are now. */
  keys(): Iterable<string>;
}

/** With no `to`, an event leads to its own key. */
interface WatchBuilder<Event> extends Watch {
  /** Leaves out the events that cannot matter. */
  when(predicate: (event: Event, isOwnWrite: boolean) => boolean): WatchBuilder<Event>;
  to(keysOf: (event: Event) => Keys): Watch;
  /** For an event that leads to many keys. They go in the backlog, and so do not hold up the next edit of one. */
  toAll(keysOf: (event: Event) => Keys): Watch;
}

const listOf = (keys: Keys) => (typeof keys === 'string' ? [keys] : (keys?.filter((key) => key !== undefined) ?? []));

const isLister = (source: object): source is Lister<KubeObject> => 'values' in source;

function build<Event extends object>(
  source: Source<Event>,
  matters: (event: Event, isOwnWrite: boolean) => boolean,
  keysOf: (event: Event) => Keys,
  lane: Lane,
): WatchBuilder<Event> {
  return {
    name: source.name,
    when: (also) => build(source, (event, isOwn) => matters(event, isOwn) && also(event, isOwn), keysOf, lane),
    to: (mapper) => build(source, matters, mapper, 'urgent'),
    toAll: (mapper) => build(source, matters, mapper, 'backlog'),

    start(controller, signal) {
      source.subscribe((event) => {
        const { after, listed, isBulk, goesFirst }: Partial<Change> = event;
        if (!matters(event, after !== undefined && controller.isOwnWrite(after))) return;
        for (const key of listOf(keysOf(event))) {
          controller.enqueue(key, listed || isBulk ? 'backlog' : lane, goesFirst);
        }
      }, signal);
    },

    *keys() {
      for (const object of isLister(source) ? source.values() : []) {
        const found: Change = { key: keyOf(object.metadata), object, after: object, listed: true };
        yield* listOf(keysOf(found as Event));
      }
    },
  };
}

export const watch = <Event extends object>(source: Source<Event>): WatchBuilder<Event> =>
  build(
    source,
    () => true,
    ({ key }: Partial<Change>) => key,
    'urgent',
  );
