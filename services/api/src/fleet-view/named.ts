// Requests for one object, which go to the one cluster that has it.
import { FlotillaError, hasCode } from '@flotilla/base';
import { isObject, objectAt, stringAt, withValueAt } from '@flotilla/base/json';
import { CLUSTER_SELECTOR_KEY } from '@flotilla/kinds/resource-registry';
import { splitApiVersion } from '@flotilla/kube';
import { qualifiedName } from '../members/names.ts';
import { isLogs, needsPod } from './commands.ts';
import type { Sent } from './members.ts';
import { malformed, partOf, type Row } from './part.ts';
import { formatPosition, versionAskedOf } from './position.ts';
import { presentOne } from './present.ts';
import {
  acceptFor,
  askEach,
  failureOf,
  gapsIn,
  missingIn,
  pathOn,
  selectionOf,
  valuesIn,
  type ViewRequest,
} from './request.ts';
import { restoreBody } from './restore.ts';
import type { Source } from './sources.ts';

const MAX_NAMES = 10;

interface Copy {
  readonly source: Source;
  readonly row: Row;
}

/** What may be done when it is not certain that only one cluster has the name. */
type Certainty = 'any copy will do' | 'one among those that answer' | 'one among all';

const namesOf = (clusters: readonly { cluster: string }[]) =>
  `[${clusters
    .slice(0, MAX_NAMES)
    .map(({ cluster }) => cluster)
    .join(', ')}${clusters.length > MAX_NAMES ? ', ...' : ''}]`;

function notFound({ apiVersion, plural, name }: ViewRequest): FlotillaError {
  const { group } = splitApiVersion(apiVersion);
  const message = `${[plural, group].filter(Boolean).join('.')} "${name}" not found`;
  return new FlotillaError('NotFound', message, { subject: { group, kind: plural, name } });
}

async function findCopy(request: ViewRequest, certainty: Certainty): Promise<Copy> {
  const [sources, versionAsked] = [request.sources(), versionAskedOf(request.query)];
  const outcomes = await askEach(request, sources, async (source, signal): Promise<Copy> => {
    const { includeObject } = selectionOf(request);
    const path = pathOn({ ...request, subresource: undefined }, source, { includeObject, ...versionAsked(source.key) });
    const { cluster } = source;
    const [row] = partOf(
      cluster,
      await request.members.read({ cluster, path, accept: acceptFor(request.form, 'one') }, signal),
    ).rows;
    if (row?.object.metadata.name !== request.name) throw malformed(cluster);
    return { source, row };
  });
  const [copies, missing] = [valuesIn(outcomes), missingIn(gapsIn(outcomes))];
  request.gaps.push(...missing);
  const [copy] = copies;
  if (!copy) {
    if (missing.length > 0 && missing.length === sources.length) throw failureOf(missing);
    const silent = certainty === 'one among all' ? missing.filter(({ reason }) => reason !== 'refused') : [];
    if (silent.length === 0) throw notFound(request);
    throw new FlotillaError(
      'ServiceUnavailable',
      `"${request.name}" is in no cluster that answered, and may be in ${namesOf(silent)}`,
    );
  }
  const holders = copies.map(({ source }) => source);
  const advice = `name the cluster, as in ${qualifiedName(copy.source.cluster, request.name)}`;
  if (copies.length > 1 && certainty !== 'any copy will do') {
    throw new FlotillaError('Conflict', `ambiguous objects in clusters ${namesOf(holders)}: ${advice}`);
  }
  if (missing.length > 0 && certainty === 'one among all') {
    throw new FlotillaError(
      'Conflict',
      `"${request.name}" is in ${namesOf(holders)}, and may also be in ${namesOf(missing)}: ${advice}`,
    );
  }
  return copy;
}

/** Where a write or a subresource goes. With one source there is nothing to find, and so no need for the right to get. */
export async function holderOf(request: ViewRequest, verb: string): Promise<Source> {
  const [only, another] = request.sources();
  if (only && !another) return only;
  const lookUp = { ...request, form: 'metadata', query: new URLSearchParams() } as const;
  const isRead = verb === 'get' && ['log', 'status', 'scale'].includes(request.subresource ?? '');
  return (await findCopy(lookUp, isRead ? 'one among those that answer' : 'one among all')).source;
}

/** Keeps the pod that kubectl goes on to pick on this cluster. */
function pinned(row: Row): Row {
  const { cluster, object } = row;
  if (!objectAt(object, 'spec', 'selector')) return row;
  const labels = object.apiVersion === 'v1' ? [] : ['matchLabels'];
  return { ...row, object: withValueAt(object, ['spec', 'selector', ...labels, CLUSTER_SELECTOR_KEY], cluster) };
}

const presentCopy = (request: ViewRequest, row: Row) =>
  presentOne(request, row, formatPosition(new Map([[row.cluster, row.object.metadata.resourceVersion ?? '']])));

export async function get(request: ViewRequest): Promise<object> {
  const { command, apiVersion, plural, isQualified } = request;
  const picksPod = needsPod(command) && plural !== 'pods' && plural !== 'namespaces';
  // A workload's logs are those of its pods, wherever they run. A namespace is the same one on every member.
  if (picksPod ? isLogs(command) && !isQualified : apiVersion === 'v1' && plural === 'namespaces') {
    return presentCopy(request, (await findCopy(request, 'any copy will do')).row);
  }
  const { row } = await findCopy(request, picksPod ? 'one among all' : 'one among those that answer');
  return presentCopy(request, picksPod ? pinned(row) : row);
}

/** For a request whose body and reply are objects. The member's refusal is passed on as it is. */
export async function exchange(
  request: ViewRequest,
  source: Source,
  sent: Pick<Sent, 'method' | 'body' | 'contentType'>,
) {
  const { members, apiVersion, plural, subresource, isQualified, query, signal } = request;
  const { cluster } = source;
  const isPod = apiVersion === 'v1' && plural === 'pods' && subresource !== 'eviction' && subresource !== 'binding';
  const body =
    sent.body && restoreBody(sent.method ?? '', sent.contentType ?? '', sent.body, { ...source, isPod, isQualified });
  const path = pathOn(request, source, query);
  const reply = await members
    .send({ ...sent, cluster, path, body, accept: acceptFor('whole', 'one') }, signal)
    .catch((cause: unknown) => {
      // After 429, a client would send the write again.
      if (sent.method === 'GET' || !hasCode(cause, 'TooManyRequests', 'RequestEntityTooLarge')) throw cause;
      throw new FlotillaError('OutcomeUnknown', `cluster "${cluster}" answered, and the answer could not be held`, {
        cause,
      });
    });
  if (!isObject(reply.body)) throw malformed(cluster);
  const isCopy = reply.code < 300 && stringAt(reply.body, 'metadata', 'name') === request.name;
  const [row] = isCopy ? partOf(cluster, reply.body).rows : [];
  return row ? { ...reply, body: presentCopy({ ...request, form: 'whole' }, row) } : reply;
}
