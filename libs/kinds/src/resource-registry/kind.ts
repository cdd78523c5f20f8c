import { conditionsSchema, type Resource } from '@flotilla/kube';
import { column, conditionColumn, type Kind } from '@flotilla/kube/kind';
import { parseQuantity, UNIT } from '@flotilla/kube/resources';
import {
  checkEach,
  checkName,
  checkRange,
  described,
  dnsLabel,
  type Faults,
  int32,
  int64,
  list,
  quantity,
  struct,
  text,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { affinitySchema, checkAffinity } from '../placement/index.ts';

const MAX_SELECTORS = 200;
const DEFAULT_LIMITS = { objects: 250_000, bytes: '512Mi' };

const selector = struct(
  { apiVersion: described('Such as apps/v1.', text), kind: described('Such as Deployment.', text) },
  { namespace: described('Only this namespace. A kind of cluster scope ignores it.', text) },
);
const openSearch = struct(
  { addresses: described('The URLs of the servers.', list(text)) },
  {
    secretRef: described(
      'The Secret with the username and the password.',
      struct({}, { namespace: described('Its namespace.', text), name: described('Its name.', text) }),
    ),
  },
);
const limits = struct(
  {},
  {
    objects: described('How many objects. The default is 250,000.', int32),
    bytes: described('How much memory they take, as compressed. The default is 512Mi.', quantity),
  },
);
const spec = struct(
  { resourceSelectors: described('The kinds to collect, whoever made their objects.', list(selector)) },
  {
    targetCluster: described('The clusters to collect from. Without this, all of them.', affinitySchema),
    limits: described('The most that each replica of the search service caches for this registry.', limits),
    backendStore: described(
      "Kept for Karmada's clients. Flotilla caches in memory only.",
      struct({}, { openSearch: described('An OpenSearch cluster. Flotilla sends it nothing.', openSearch) }),
    ),
  },
);
const status = struct(
  {},
  {
    conditions: described(
      'Ready and WithinLimits, and one named CLUSTER/KIND for each kind that is not cached from a cluster.',
      conditionsSchema,
    ),
    objects: described('How many objects are cached, to within a tenth.', int64),
  },
);

export type ResourceRegistry = Resource<Static<typeof spec>, Static<typeof status>>;

export interface RegistryLimits {
  readonly objects: number;
  readonly bytes: number;
}

export function limitsOf({ spec }: ResourceRegistry): RegistryLimits {
  const { objects, bytes } = { ...DEFAULT_LIMITS, ...spec.limits };
  return { objects, bytes: Number(parseQuantity(bytes) / UNIT) };
}

function* checkSelector(at: string, { apiVersion, kind, namespace }: Static<typeof selector>): Faults {
  if (!/^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$/.test(apiVersion)) {
    yield { field: `${at}.apiVersion`, message: 'must be a version or group/version, such as v1 or apps/v1' };
  }
  if (!/^[A-Za-z][-A-Za-z0-9]{0,62}$/.test(kind)) {
    yield { field: `${at}.kind`, message: 'must be the name of a kind, such as Deployment' };
  }
  if (namespace) yield* checkName(`${at}.namespace`, namespace, dnsLabel);
}

function* checkAddress(field: string, address: string): Faults {
  if (!/^https?:\/\/[^/]/.test(address) || !URL.canParse(address)) {
    yield { field, message: 'must be an http or https URL with a host' };
  }
}

export const ResourceRegistry: Kind<ResourceRegistry> = {
  apiVersion: 'search.karmada.io/v1alpha1',
  kind: 'ResourceRegistry',
  plural: 'resourceregistries',
  namespaced: false,
  schema: withObjectHeader(
    described(
      "Says which of the members' objects are cached for search, and shown by the search proxy.",
      struct(
        { spec: described('What to collect, and from where.', spec) },
        { status: described('What is cached, and what is not.', status) },
      ),
    ),
  ),
  hasStatus: true,
  access: { read: 'console' },
  columns: [conditionColumn('Ready'), column('Objects', 'status.objects')],
  ignoredFields: ({ spec }) => (spec.backendStore?.openSearch ? ['spec.backendStore.openSearch'] : []),

  *validate(registry) {
    const { resourceSelectors, targetCluster, backendStore } = registry.spec;
    if (resourceSelectors.length === 0 || resourceSelectors.length > MAX_SELECTORS) {
      yield { field: 'spec.resourceSelectors', message: `must have from 1 to ${MAX_SELECTORS} selectors` };
    }
    yield* checkEach('spec.resourceSelectors', resourceSelectors, checkSelector);
    yield* checkAffinity('spec.targetCluster', targetCluster);
    yield* checkEach('spec.backendStore.openSearch.addresses', backendStore?.openSearch?.addresses, checkAddress);
    const { objects, bytes } = limitsOf(registry);
    yield* checkRange('spec.limits.objects', objects, 1);
    yield* checkRange('spec.limits.bytes', bytes, 1);
  },
};
