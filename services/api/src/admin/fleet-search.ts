// Finds objects on the members, through the fleet view. A reply has only a table's cells, and never an object.
import type { Authorizer } from '@flotilla/auth';
import { FlotillaError, hasCode, withTimeout } from '@flotilla/base';
import { numberAt, stringAt, stringifyJson } from '@flotilla/base/json';
import { Cluster } from '@flotilla/kinds/cluster';
import { ALL_CLUSTERS } from '@flotilla/kinds/resource-registry';
import { identityOf, type ObjectType, parseLabelSelector, referenceTo } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { notFound, parseWrittenKind } from '@flotilla/kube/kind';
import type { Ports } from '@flotilla/runtime';
import { Type } from '@sinclair/typebox';
import { replyBudgets } from '../fleet-view/budget.ts';
import { type Page, readPage } from '../fleet-view/list.ts';
import { membersAs } from '../fleet-view/members.ts';
import { formatCursor, parseCursor, withinLimit } from '../fleet-view/position.ts';
import { cellsOf } from '../fleet-view/present.ts';
import { missingIn } from '../fleet-view/request.ts';
import { type ViewRoute, viewRouteOf } from '../fleet-view/route.ts';
import { openSources } from '../fleet-view/sources.ts';
import { GAP_PHRASES } from '../members/gap-warnings.ts';
import type { MemberProxy } from '../members/proxy.ts';
import type { QueryContext } from './context.ts';
import { adminQuery } from './query.ts';
import { listingBindingsOf } from './rights.ts';
import { referenceSchema } from './schemas.ts';

const TIMEOUT_MS = 30_000;
const MAX_REQUEST_BYTES = 16 << 20;
const MAX_REPLICA_BYTES = 64 << 20;
const FLEET = `/apis/${Cluster.apiVersion}/${Cluster.plural}/${ALL_CLUSTERS}/proxy`;

const query = Type.Object(
  {
    kind: Type.String({ minLength: 1, description: 'As kubectl takes it, such as pods or deployments.apps' }),
    namespace: Type.Optional(Type.String({ pattern: '^[a-z0-9-]{1,63}$' })),
    name: Type.Optional(Type.String({ minLength: 1, maxLength: 253, description: 'The whole of it' })),
    labelSelector: Type.Optional(Type.String({ description: 'As for kubectl, such as app=web' })),
    cluster: Type.Optional(Type.String()),
    limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, default: 100 })),
    continue: Type.Optional(Type.String({ description: 'From the page before' })),
  },
  { additionalProperties: false },
);

const reply = Type.Object({
  columns: Type.Array(Type.String(), { description: "Those of kubectl's table, after the name" }),
  items: Type.Array(
    Type.Object({
      cluster: Type.String(),
      object: referenceSchema,
      cells: Type.Array(Type.String()),
      isPropagated: Type.Boolean({ description: 'The control plane has a binding for a template of its name' }),
    }),
  ),
  missing: Type.Array(Type.Object({ cluster: Type.String(), reason: Type.String() }), {
    description: 'The clusters that this page leaves out',
  }),
  continue: Type.Optional(Type.String({ description: 'Absent on the last page' })),
});

/** A kind that the control plane serves, or else one that only members have. */
function typeNamed(written: string, { allObjects, clusters }: QueryContext) {
  const [known] = allObjects.catalog().named(written);
  if (known) return known;
  const { alias, admits } = parseWrittenKind(written);
  for (const { groupVersion, resources } of clusters.values().flatMap(({ status }) => status?.apiEnablements ?? [])) {
    const found = admits(groupVersion) && resources?.find((one) => [one.name, one.kind.toLowerCase()].includes(alias));
    // A member names it, and it becomes part of a path on the others.
    if (found && /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9]+\/[a-z0-9-]+$/.test(`${groupVersion}/${found.name}`)) {
      return { apiVersion: groupVersion, plural: found.name, kind: found.kind, namespaced: undefined };
    }
  }
  throw new FlotillaError('NotFound', `no cluster serves a kind "${written}"`);
}

const textOf = (cell: unknown): string => (typeof cell === 'string' ? cell : cell === null ? '' : stringifyJson(cell));

function describePage({ columns = [], rows, gaps, next }: Page, type: ObjectType, context: QueryContext) {
  const shown = columns.filter((column) => !numberAt(column, 'priority') && stringAt(column, 'name') !== 'Name');
  return {
    columns: shown.map((column) => stringAt(column, 'name') ?? ''),
    items: rows.map((row) => {
      const object = referenceTo({ ...type, metadata: row.object.metadata });
      return {
        cluster: row.cluster,
        object,
        cells: cellsOf(row, row.object, shown).map(textOf),
        isPropagated: context.bindingsByTemplate.has(identityOf(object)) && context.allows(listingBindingsOf(object)),
      };
    }),
    missing: missingIn(gaps).map(({ cluster, reason }) => ({ cluster, reason: GAP_PHRASES[reason] })),
    continue: next && formatCursor(next),
  };
}

export function fleetSearchQuery(
  { cache, clock, tasks }: Ports<'cache' | 'clock' | 'tasks'>,
  authorizer: Authorizer,
  proxy: MemberProxy,
) {
  const sources = openSources(cache, authorizer);
  const newBudget = replyBudgets(MAX_REQUEST_BYTES, MAX_REPLICA_BYTES);
  const routeTo = (path: string) => viewRouteOf(FLEET + path) as ViewRoute;

  return adminQuery({
    path: '/search',
    summary: 'The objects of one kind on every member, as far as the members let the caller list them',
    query,
    reply,
    // They depend on the clusters.
    needs: () => [],
    async answer({ kind, name, labelSelector, cluster, limit = 100, continue: token, ...asked }, context) {
      const { caller } = context;
      // The console's link may not use the proxy, which would show it whole objects.
      if (!caller.isConsoleReader) {
        context.require(sources.rightTo(routeTo(''), 'get', caller, cluster ? [cluster] : undefined));
      }
      if (cluster && !sources.hasCluster(cluster)) throw notFound(Cluster, cluster);
      const { apiVersion, plural, namespaced, ...type } = typeNamed(kind, context);
      if (caller.isConsoleReader && apiVersion === builtIn.Secret.apiVersion && plural === builtIn.Secret.plural) {
        throw new FlotillaError('Forbidden', "the console's link never shows Secrets: sign in with flotilla console");
      }
      parseLabelSelector(labelSelector ?? '');

      const namespace = namespaced === false ? undefined : asked.namespace;
      const route = routeTo(pathOf({ apiVersion, plural }, { namespace }));
      const reached = caller.isConsoleReader ? sources.all(route) : sources.of(route, ['get'], caller);
      const chosen = withinLimit(reached.filter((source) => !cluster || source.cluster === cluster));
      const selection = new URLSearchParams({
        ...(labelSelector && { labelSelector }),
        ...(name && { fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}` }),
      });
      const members = membersAs(proxy, caller, undefined, newBudget());
      const cursor = token ? parseCursor(token) : undefined;
      const presentation = {
        form: 'table',
        isQualified: false,
        hasCluster: sources.hasCluster,
        query: selection,
      } as const;
      const request = { ...presentation, apiVersion, plural, name: '', command: '', clock, members, gaps: [] };
      const page = await withTimeout(clock, TIMEOUT_MS, tasks.signal, (signal) =>
        readPage({ ...request, signal, sources: () => chosen }, chosen, limit, cursor),
      ).finally(() => members.release());
      const refusal = page.gaps.find(({ error }) => hasCode(error, 'BadRequest', 'Invalid'));
      if (refusal && page.position.size === 0) throw refusal.error;
      return describePage(page, { apiVersion, kind: type.kind }, context);
    },
  });
}
