import kubernetes from '../generated/kubernetes.json';
import { mapValues, own } from '../json.ts';
import { builtInSchema } from '../schema/schema.ts';
import { builtInRules } from './built-in-rules.ts';
import type { Definition } from './definition.ts';
import type { Kind } from './kind.ts';

type Name = keyof typeof kubernetes.kinds;

interface Generated extends Pick<Kind, 'apiVersion' | 'plural' | 'namespaced' | 'shortNames' | 'categories'> {
  readonly subresources: readonly string[];
  readonly schemaName: string;
}

const SCALE = { specReplicas: ['spec', 'replicas'], statusReplicas: ['status', 'replicas'] };

const kindOf = ({ subresources, schemaName, ...names }: Generated, kind: string): Kind => ({
  ...names,
  ...own(builtInRules, kind),
  kind,
  schema: builtInSchema(schemaName) ?? {},
  builtInSchemaName: schemaName,
  hasStatus: subresources.includes('status'),
  scale: subresources.includes('scale') ? SCALE : undefined,
});

/** The kinds built into Kubernetes, by name. */
export const builtIn = mapValues<Generated, Kind>(kubernetes.kinds, kindOf) as Omit<
  Record<Name, Kind>,
  'CustomResourceDefinition'
> & {
  CustomResourceDefinition: Kind<Definition>;
};

/** The questions that a client asks by creating an object. None is stored. */
export const reviews = mapValues<Generated, Kind>(kubernetes.reviews, (one, name) => ({
  ...kindOf(one, name),
  verbs: ['create'],
})) as Record<keyof typeof kubernetes.reviews, Kind>;
