// From a Schedule request to the objects that it stands for.
import type { Environment } from '@flotilla/base';
import { isList, isObject, own } from '@flotilla/base/json';
import { type Binding, bindingKindOf, withOrigin } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { CLAIM_MARK_KEYS } from '@flotilla/kinds/propagation-policy';
import { type KubeObject, type ObjectName, withMetadata, withoutMarks } from '@flotilla/kube';
import { admit, afterCreate, type Kind } from '@flotilla/kube/kind';
import { fieldSchema, resolve, type Schema } from '@flotilla/kube/schema';
import { invalidField, type wire, within } from '@flotilla/rpc';

/** In protobuf an empty string is an unset field, though some clients send it. In a map or a list it is a value. */
function withoutUnset(value: unknown, unresolved: Schema): unknown {
  const schema = resolve(unresolved);
  if (isList(value)) return value.map((item) => withoutUnset(item, schema.items ?? {}));
  if (!isObject(value)) return value;
  const isUnset = (key: string) => value[key] === '' && own(schema.properties, key) && !schema.required?.includes(key);
  const keys = Object.keys(value).filter((key) => !isUnset(key));
  return Object.fromEntries(keys.map((key) => [key, withoutUnset(value[key], fieldSchema(schema, key) ?? {})]));
}

const admitMessage = <T extends KubeObject>(kind: Kind<T>, message: object) =>
  admit(kind, withoutUnset(message, kind.schema)).object;

export function nameIn({ binding, dryRun }: wire.ScheduleRequest): ObjectName {
  if (!binding) throw invalidField('binding', 'is required');
  const { namespace = '', name = '' } = binding.metadata ?? {};
  if (!name && !(dryRun && binding.spec)) throw invalidField('binding.metadata.name', 'is required');
  return { namespace: namespace || undefined, name: name || 'unnamed' };
}

/** The binding that the client has described, if it has sent more than a name. */
export function submissionIn({ binding }: wire.ScheduleRequest, name: ObjectName): Binding | undefined {
  if (!binding?.spec) return undefined;
  const kind = bindingKindOf(name);
  const { labels, annotations } = binding.metadata ?? {};
  // The namespace says which of the two kinds it is.
  const message = { ...binding, kind: undefined, metadata: { ...name, labels, annotations } };
  const sent = within('binding', () => admitMessage(kind, message));
  if (!sent.spec.placement) throw invalidField('binding.spec.placement', 'is required: {} means every cluster');
  return withOrigin(withoutMarks(sent, [...CLAIM_MARK_KEYS, kind.marks.id]), 'submitted');
}

/** The fleet that the client has supplied, if any. */
export function clustersIn(
  { clusters = [], dryRun }: wire.ScheduleRequest,
  environment: Environment,
): Cluster[] | undefined {
  if (clusters.length === 0) return undefined;
  if (!dryRun) throw invalidField('clusters', 'may be given only with dry_run');
  const seen = new Set<string>();
  return clusters.map((message, index) =>
    within(`clusters[${index}]`, () => {
      const sent = admitMessage(Cluster, { ...message, spec: { ...message.spec, syncMode: 'Push' } });
      const { name, deletionTimestamp } = sent.metadata;
      if (seen.has(name)) throw invalidField('metadata.name', `"${name}" is given twice`);
      seen.add(name);
      return withMetadata(afterCreate(Cluster, sent, environment), { deletionTimestamp });
    }),
  );
}
