import { FlotillaError } from '@flotilla/base';
import { compareText, differencesOf, own, stringifyJson } from '@flotilla/base/json';
import { rulesOf } from '@flotilla/kinds/override-policy';
import { CLAIM_MARK_KEYS } from '@flotilla/kinds/propagation-policy';
import { type Content, idOf } from '@flotilla/kinds/rollout-history';
import { groupKindOf, identify, keyOf, type KubeObject, LAST_APPLIED, referenceTo, withoutMarks } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { adminQuery } from './query.ts';
import { mayGet, needsOfRollout } from './rights.ts';
import { referenceSchema } from './schemas.ts';

const value = Type.Optional(Type.String({ description: 'As JSON, or "(secret)"' }));

const changeSchema = Type.Object({
  object: referenceSchema,
  change: Type.Union([Type.Literal('added'), Type.Literal('changed'), Type.Literal('deleted')]),
  hidden: Type.Optional(Type.Boolean({ description: 'The caller may not read the object' })),
  differences: Type.Array(Type.Object({ path: Type.String(), before: value, after: value })),
});

/** The contents of one revision. */
function contentsOf(
  key: string,
  isRelease: boolean,
  revision: number,
  { histories, releases }: QueryContext,
): Content[] {
  const found = (isRelease ? releases : histories).get(key)?.revisions.find(({ number }) => number === revision);
  if (isRelease && revision === 0 && !found) return [];
  if (!found) {
    throw new FlotillaError('NotFound', `${isRelease ? 'release' : 'binding'} "${key}" has no revision ${revision}`);
  }
  if (!('objects' in found)) return [found];
  return Object.keys(found.objects).flatMap(
    (member) => histories.get(member)?.revisions.find((one) => idOf(one) === own(found.objects, member)) ?? [],
  );
}

/** By identity: the templates and the override policies, with only what a revision takes from each. */
function objectsIn(contents: readonly Content[]): Map<string, KubeObject> {
  const all = contents.flatMap(({ template, overrides }): KubeObject[] => {
    const { metadata, ...rest } = withoutMarks(template.value, [...CLAIM_MARK_KEYS, LAST_APPLIED]);
    const { namespace, name, labels = {}, annotations = {} } = metadata;
    return [
      { ...rest, metadata: { namespace, name, labels, annotations } },
      ...overrides.value.map((policy) => ({ ...policy, spec: { overrideRules: rulesOf(policy) } })),
    ];
  });
  return new Map(all.map((one) => [identify(one), one]));
}

/** Whether a value at this path is, or holds, a container's variables. */
const hasVariables = (path: string, json: string) => /\.env(\[|$)/.test(path) || json.includes('"env":');

function changeOf(
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  context: QueryContext,
): Static<typeof changeSchema>[] {
  const object = (after ?? before) as KubeObject;
  if (!before || !after) return [{ object: referenceTo(object), change: after ? 'added' : 'deleted', differences: [] }];
  const differences = differencesOf(before, after);
  if (differences.length === 0) return [];
  if (!mayGet(referenceTo(object), context)) {
    return [{ object: referenceTo(object), change: 'changed', hidden: true, differences: [] }];
  }
  function shown(path: string, one: unknown) {
    if (one === undefined) return undefined;
    const json = stringifyJson(one);
    const isSecret = groupKindOf(object) === 'Secret.' && !path.startsWith('metadata.');
    return isSecret || (context.caller.isConsoleReader && hasVariables(path, json)) ? '(secret)' : json;
  }
  return [
    {
      object: referenceTo(object),
      change: 'changed',
      differences: differences.map(({ path, ...sides }) => ({
        path,
        before: shown(path, sides.before),
        after: shown(path, sides.after),
      })),
    },
  ];
}

export const revisionDiffQuery = adminQuery({
  path: '/revision-diff',
  summary: 'How two revisions of a release, or of one workload, differ',
  query: Type.Object(
    {
      namespace: Type.Optional(Type.String()),
      release: Type.Optional(Type.String({ description: 'The name of its policy' })),
      binding: Type.Optional(Type.String({ description: 'For a workload that is staged by itself' })),
      from: Type.Integer({ description: 'For a release, 0 is what there was before the first delivery' }),
      to: Type.Integer(),
    },
    { additionalProperties: false },
  ),
  needs: needsOfRollout,
  reply: Type.Object({ changes: Type.Array(changeSchema) }),
  answer({ namespace, release, binding, from, to }, context) {
    const name = release ?? binding;
    if (!name || name.includes('/') || (release && binding)) {
      throw new FlotillaError('BadRequest', 'give the name of a release or of a binding');
    }
    const read = (revision: number) =>
      objectsIn(contentsOf(keyOf({ namespace, name }), name === release, revision, context));
    const [before, after] = [read(from), read(to)];
    const identities = [...new Set([...before.keys(), ...after.keys()])].sort(compareText);
    return { changes: identities.flatMap((one) => changeOf(before.get(one), after.get(one), context)) };
  },
});
