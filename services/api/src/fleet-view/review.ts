// SelfSubjectAccessReview, as `kubectl auth can-i` and k9s send it: whether the caller may do this on some cluster.
import { FlotillaError, Scope } from '@flotilla/base';
import { isObject, type JsonObject, own, stringAt, stringifyJson, valueAt, withValueAt } from '@flotilla/base/json';
import { reviews } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import { decodeBody } from '@flotilla/kube-server';
import { choiceOf } from './choice.ts';
import { askEach, type Asking } from './request.ts';
import type { Source } from './sources.ts';

const { SelfSubjectAccessReview } = reviews;
const ATTRIBUTES = ['spec', 'resourceAttributes'];
const PROXY_VERBS: Readonly<Record<string, string>> = { list: 'get', watch: 'get', deletecollection: 'delete' };

interface Fleet {
  /** Those that the caller may reach with this verb on the proxy. */
  readonly sourcesFor: (verb: string) => readonly Source[];
  readonly hasCluster: (name: string) => boolean;
}

export async function review(request: Asking, fleet: Fleet, contentType: string, body: Buffer): Promise<JsonObject> {
  const sent = decodeBody({ contentType, body }, SelfSubjectAccessReview.builtInSchemaName);
  if (!isObject(sent)) throw new FlotillaError('BadRequest', 'the body must be a SelfSubjectAccessReview');
  const [verb = 'get', askedName = ''] = ['verb', 'name'].map((key) => stringAt(sent, ...ATTRIBUTES, key));
  const { name, includes } = choiceOf(askedName, new URLSearchParams(), fleet.hasCluster);
  const passed = Buffer.from(stringifyJson(name ? withValueAt(sent, [...ATTRIBUTES, 'name'], name) : sent));
  const sources = fleet.sourcesFor(own(PROXY_VERBS, verb) ?? verb).filter(({ cluster }) => includes(cluster));

  const [path, json] = [pathOf(SelfSubjectAccessReview), 'application/json'];
  const untilAllowed = new Scope(request.signal);
  const allowing: string[] = [];
  await askEach({ ...request, signal: untilAllowed.signal }, sources, async ({ cluster }, signal) => {
    const reply = await request.members.read(
      { cluster, path, method: 'POST', body: passed, contentType: json, accept: json },
      signal,
    );
    if (valueAt(reply, 'status', 'allowed') !== true) return;
    allowing.push(cluster);
    untilAllowed.end();
  }).finally(untilAllowed.end);
  const [cluster] = allowing;
  const status = { allowed: cluster !== undefined, reason: cluster && `cluster "${cluster}" allows it` };
  return { ...sent, ...typeOf(SelfSubjectAccessReview), status };
}
