// What a merged watch sends, and the position that each event carries.
import type { JsonObject } from '@flotilla/base/json';
import type { ObjectType } from '@flotilla/kube';
import { isSet } from '@flotilla/kube-server';
import type { Row } from './part.ts';
import { formatPosition, OWN_VERSION, UNFINISHED } from './position.ts';
import { type Presentation, presentOne, presentTable } from './present.ts';

interface WatchEvent {
  readonly type: string;
  readonly object: object;
}

/** The client's end. */
export interface Sink {
  /** Sends the headers, with the warnings so far. */
  open(): void;
  /** Resolves when the client can take more. It never fails: a client that has stopped reading is cut off. */
  send(event: WatchEvent): Promise<void>;
}

export class Events {
  /** Of the sources that the client has heard of. */
  readonly position = new Map<string, string>();
  /** A table keeps those of its first row. */
  #columns: readonly JsonObject[] | undefined;
  #hasSentColumns = false;

  constructor(
    private readonly presentation: Presentation,
    private readonly sink: Sink,
  ) {}

  change(type: string, key: string, row: Row): Promise<void> {
    // The client may write the object back, which needs its own version.
    const own = row.object.metadata.resourceVersion ?? '';
    const ofSource = this.position.get(key);
    // No watch can resume from among the first objects, so those need not each name the whole fleet.
    const known = ofSource === UNFINISHED ? new Map([[key, ofSource]]) : this.position;
    const position = ofSource === own ? known : new Map(known).set(OWN_VERSION, own);
    this.#columns ??= row.columns;
    const object = presentOne(this.presentation, row, formatPosition(position), this.#columns);
    const isRepeat = this.presentation.form === 'table' && this.#hasSentColumns;
    this.#hasSentColumns = true;
    return this.sink.send({ type, object: isRepeat ? { ...object, columnDefinitions: null } : object });
  }

  async bookmark({ apiVersion, kind }: ObjectType, annotations?: object): Promise<void> {
    const { form, query } = this.presentation;
    if (!annotations && !isSet(query, 'allowWatchBookmarks')) return;
    const metadata = { resourceVersion: formatPosition(this.position), annotations };
    const table = () => ({ ...presentTable(this.presentation, [], metadata), columnDefinitions: null });
    await this.sink.send({ type: 'BOOKMARK', object: form === 'table' ? table() : { apiVersion, kind, metadata } });
  }
}
