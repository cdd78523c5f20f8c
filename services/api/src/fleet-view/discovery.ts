// Discovery as the union of the members', so that kubectl knows their custom kinds and none of the control plane's.
import { isList, isObject, mapValues, own, stringAt } from '@flotilla/base/json';
import { AGGREGATED_DISCOVERY } from '@flotilla/kube-server';
import { malformed } from './part.ts';
import { askEach, type Asking, failureOf, gapsIn, valuesIn } from './request.ts';

const JSON_TYPE = 'application/json';

/** Of a group, a version, a resource, a subresource or a verb. */
const identityOf = (item: unknown) =>
  isObject(item)
    ? (stringAt(item, 'metadata', 'name') ?? item.name ?? item.resource ?? item.subresource ?? item.version)
    : item;

/** Where the two differ in anything but a list's entries, the first counts. */
export function united(first: unknown, second: unknown): unknown {
  if (isList(first) && isList(second)) {
    const items = new Map(first.map((item) => [identityOf(item), item]));
    for (const item of second) items.set(identityOf(item), united(items.get(identityOf(item)), item));
    return [...items.values()];
  }
  if (!isObject(first) || !isObject(second)) return first ?? second;
  // One member's extension server is down, and another's is not.
  if (first.freshness === 'Stale') return second;
  return { ...second, ...mapValues(first, (value, key) => united(value, own(second, key))) };
}

export async function discover(
  request: Asking,
  path: string,
  accept: string,
): Promise<{ type: string; body: unknown }> {
  const asked = accept.includes(AGGREGATED_DISCOVERY) ? `${AGGREGATED_DISCOVERY},${JSON_TYPE}` : JSON_TYPE;
  const outcomes = await askEach(request, request.sources(), async ({ cluster }, signal) => {
    const reply = await request.members.read({ cluster, path, accept: asked }, signal);
    if (!stringAt(reply, 'kind')) throw malformed(cluster);
    return reply;
  });
  const replies = valuesIn(outcomes);
  request.gaps.push(...gapsIn(outcomes));
  if (replies.length === 0) throw failureOf(gapsIn(outcomes));
  const aggregated = replies.filter((reply) => stringAt(reply, 'kind') === 'APIGroupDiscoveryList').length;
  // A member before Kubernetes 1.30 has only the older form, which all have.
  if (asked !== JSON_TYPE && aggregated > 0 && aggregated < replies.length) return discover(request, path, JSON_TYPE);
  return { type: aggregated > 0 ? AGGREGATED_DISCOVERY : JSON_TYPE, body: replies.reduce(united) };
}
