// The objects that `flotilla get` asks for, as the rows of the fleet view's tables.
import { listAt, numberAt, stringAt, unlessEmpty, valueAt } from '@flotilla/base/json';
import { nameSelector } from '@flotilla/kube';
import { errorFromStatus, pathOf } from '@flotilla/kube-client';
import type { Api } from '../../client/api.ts';
import { ALL_CLUSTERS_PATH, FLEET_PATH } from '../../client/fleet-paths.ts';
import { type Query, withQuery } from '../../client/query.ts';
import { findResource } from './kinds.ts';
import { type Form, type Row, rowsIn } from './print.ts';

const PAGE_SIZE = 500;
const TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';

export interface Asked {
  readonly kind: string;
  readonly name?: string;
  /** Without it, every namespace. */
  readonly namespace?: string;
  readonly clusters?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  readonly form: Form;
}

export async function select(api: Api, asked: Asked, onWarning: (text: string) => void) {
  const { kind, name, labelSelector, form } = asked;
  const clusters = asked.clusters || undefined;
  const discover = (path: string, accept?: string) =>
    api.fetch(withQuery(FLEET_PATH + path, { clusters }), { accept, onWarning });
  const resource = await findResource(discover, kind);
  const namespace = resource.namespaced ? asked.namespace : undefined;
  // As a selector, a name finds every cluster's copy.
  const byName = name && nameSelector(name);
  const selection = {
    clusters,
    labelSelector,
    fieldSelector: [byName, asked.fieldSelector].filter(Boolean).join() || undefined,
    includeObject: form === 'json' || form === 'yaml' ? 'Object' : undefined,
  };
  const pathWith = (query: Query) =>
    withQuery(ALL_CLUSTERS_PATH + pathOf(resource, { namespace }), { ...selection, ...query });
  const reading = { accept: TABLE, onWarning };

  let columns: readonly unknown[] = [];
  let resourceVersion: string | undefined;
  function take(table: unknown): Row[] {
    columns = unlessEmpty(listAt(table, 'columnDefinitions')) ?? columns;
    resourceVersion = stringAt(table, 'metadata', 'resourceVersion');
    return rowsIn(table, columns, form, resource.namespaced && !namespace);
  }

  return {
    resource,
    namespace,
    async list(): Promise<Row[]> {
      const pages: Row[][] = [];
      let token: string | undefined;
      do {
        const table = await api.fetch(pathWith({ limit: PAGE_SIZE, continue: token }), reading);
        pages.push(take(table));
        token = stringAt(table, 'metadata', 'continue');
      } while (token);
      return pages.flat();
    },
    /** From the last list or change on, until the server ends the watch. */
    async *changes(): AsyncGenerator<Row[], void> {
      const path = pathWith({ watch: 'true', allowWatchBookmarks: 'true', resourceVersion });
      for await (const event of api.events(path, reading)) {
        const object = valueAt(event, 'object');
        if (stringAt(event, 'type') === 'ERROR') throw errorFromStatus(numberAt(object, 'code') ?? 500, object);
        yield take(object);
      }
    },
  };
}

export type Selection = Awaited<ReturnType<typeof select>>;
