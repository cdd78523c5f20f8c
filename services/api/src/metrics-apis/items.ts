// The members' pods or nodes as one list, in which names may repeat.
import { FlotillaError } from '@flotilla/base';
import { compareText, own } from '@flotilla/base/json';
import { type KubeObject, type ObjectMeta, type ObjectType, withMarks } from '@flotilla/kube';
import type { Answer } from '../members/fan-out.ts';
import { qualifiedName } from '../members/names.ts';

const FROM_CLUSTER = 'resource.karmada.io/query-from-cluster';
const MAX_SUGGESTIONS = 3;

export const clusterOf = ({ metadata }: KubeObject): string => own(metadata.annotations, FROM_CLUSTER) ?? '';

/** By namespace and name. Namesakes stay in the order of their clusters. */
export const joined = (type: ObjectType, answers: readonly Answer<{ readonly metadata: ObjectMeta }>[]): KubeObject[] =>
  answers
    .flatMap(({ cluster, items }) =>
      items.map((item) => withMarks({ ...type, ...item }, { annotations: { [FROM_CLUSTER]: cluster } })),
    )
    .sort(
      ({ metadata: a }, { metadata: b }) =>
        compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name),
    );

export const withQualifiedName = (item: KubeObject): KubeObject => ({
  ...item,
  metadata: { ...item.metadata, name: qualifiedName(clusterOf(item), item.metadata.name) },
});

/** The answer to a get. `found` is what the members have of that name. */
export function theOnly(found: readonly KubeObject[], noun: 'pod' | 'node', name: string): KubeObject {
  const [first, second] = found;
  if (!first) throw new FlotillaError('NotFound', `no cluster has metrics for the ${noun} "${name}"`);
  if (!second) return first;
  const choices = found.slice(0, MAX_SUGGESTIONS).map((item) => qualifiedName(clusterOf(item), name));
  throw new FlotillaError(
    'Conflict',
    `the ${noun}(${name}) found in more than one clusters: name one, as in ${choices.join(' or ')}`,
  );
}
