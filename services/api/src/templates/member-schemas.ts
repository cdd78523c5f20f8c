// A built-in kind is read by the newest member's schema too, when the bundled one does not cover what was sent.
import { withTimeout } from '@flotilla/base';
import { isObject, parseJson } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { isConditionTrue } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { conform, type Schema, widenedTo, withFieldsOf } from '@flotilla/kube/schema';
import type { Write } from '@flotilla/kube-server';
import { memberRoutes } from '@flotilla/members';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import { addressOn } from '../members/address.ts';
import { leadOf, mayBeNewField } from './newer-fields.ts';
import { publishedSchema } from './published-schema.ts';

const TIMEOUT_MS = 4000;
const RETRY_AFTER_MS = 30_000;
/** That of the core group has about 2 MiB. */
const MAX_DOCUMENT_BYTES = 16 << 20;

interface Asked {
  /** The member and its version. */
  readonly source: string;
  readonly at: number;
  readonly schema: Promise<Schema | undefined>;
}

export function memberSchemas(ports: Ports<'cache' | 'clock' | 'tasks' | 'log'>, rpc: StreamClient) {
  const { cache, clock, tasks, log } = ports;
  const routes = memberRoutes(ports, rpc);
  const newer = cache.view(Cluster).index((cluster) => [leadOf(cluster) > 0 ? 'newer' : undefined]);
  const asked = new Map<Kind, Asked>();

  async function fetchSchema(cluster: string, kind: Kind, signal: AbortSignal): Promise<Schema> {
    const { dispatcher, server, token } = routes.to(cluster);
    const path = `/openapi/v3/${kind.apiVersion.includes('/') ? 'apis' : 'api'}/${kind.apiVersion}`;
    const headers = { accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    const { statusCode, body } = await dispatcher.request({
      ...addressOn(server, path),
      method: 'GET',
      headers,
      signal,
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > MAX_DOCUMENT_BYTES) throw new Error('the document is too large');
      chunks.push(chunk);
    }
    const published =
      statusCode === 200 && publishedSchema(parseJson(Buffer.concat(chunks).toString()), kind.builtInSchemaName ?? '');
    if (!published) throw new Error(`the answer, with the code ${statusCode}, has no schema of the kind`);
    return widenedTo(kind.schema, published);
  }

  async function schemaOf({ metadata: { name }, status }: Cluster, kind: Kind): Promise<Schema | undefined> {
    const [source, last] = [`${name} ${status?.kubernetesVersion ?? ''}`, asked.get(kind)];
    if (last?.source === source && (clock.monotonic() - last.at < RETRY_AFTER_MS || (await last.schema))) {
      return last.schema;
    }
    const schema = withTimeout(clock, TIMEOUT_MS, tasks.signal, (signal) => fetchSchema(name, kind, signal)).catch(
      (err: unknown) => {
        log.warn({ cluster: name, kind: kind.kind, err }, "a member's schema could not be read");
        return undefined;
      },
    );
    asked.set(kind, { source, at: clock.monotonic(), schema });
    return schema;
  }

  async function widenSchema(kind: Kind, sent: unknown, warn: Write['warn']): Promise<Schema | undefined> {
    if (!kind.builtInSchemaName || !kind.isTemplate || !newer.has('newer') || !isObject(sent)) return undefined;
    const { unknown, invalid } = conform(sent, kind.schema);
    if (unknown.length + invalid.length === 0) return undefined;
    const isReady = (cluster: Cluster) => Number(isConditionTrue(cluster, 'Ready'));
    const [newest] = newer.get('newer').sort((a, b) => leadOf(b) - leadOf(a) || isReady(b) - isReady(a));
    const published = newest && isReady(newest) ? await schemaOf(newest, kind) : undefined;
    if (published) return published;

    const trusted = withFieldsOf(kind.schema, sent, mayBeNewField);
    const dropped = new Set(conform(sent, trusted).unknown);
    for (const field of unknown.filter((one) => !dropped.has(one))) {
      warn(`"${field}" is kept unchecked: cluster ${newest?.metadata.name ?? ''} may know it, and could not be asked`);
    }
    return trusted;
  }

  return { widenSchema, hasNewerMember: () => newer.has('newer') };
}
