// A token with which an agent asks to join. It is stored as Kubernetes stores a bootstrap token, and as `karmadactl token` does.
import { randomInt } from 'node:crypto';
import { timestamp } from '@flotilla/base';
import { mapValues, own, stringAt, unlessEmpty } from '@flotilla/base/json';
import { type KubeObject, type ObjectName, type StringMap, withMarks } from '@flotilla/kube';
import { MAX_CAPACITY_ANNOTATION } from '../cluster/index.ts';

const TYPE = 'bootstrap.kubernetes.io/token';
/** A bootstrap token of any other group is meant for something else. */
const GROUP = 'system:bootstrappers:karmada:default-cluster-token';
const LIFETIME_IF_UNSET_MS = 24 * 3_600_000;

const Annotation = {
  cluster: 'flotilla.dev/cluster',
  usesLeft: 'flotilla.dev/uses-left',
  authorities: 'flotilla.dev/authorities',
  needsApproval: 'flotilla.dev/needs-approval',
  labels: 'flotilla.dev/cluster-labels',
} as const;

export interface JoinTerms {
  readonly expiresAt: number;
  readonly usesLeft: number;
  /** The ids of the authorities in its bootstrap file. */
  readonly authorities?: readonly string[];
  /** The one Cluster, which exists, that it is for. Without that, it creates Clusters under names that are free. */
  readonly cluster?: string;
  /** The rest is for the Clusters that it creates. */
  readonly needsApproval?: boolean;
  readonly labels?: StringMap;
  readonly maxCapacity?: string;
}

/** What the key of each token's Secret starts with. */
export const JOIN_TOKEN_PREFIX = 'kube-system/bootstrap-token-';

export const joinTokenName = (id: string): ObjectName => ({ namespace: 'kube-system', name: `bootstrap-token-${id}` });

const randomText = (length: number) => Array.from({ length }, () => randomInt(36).toString(36)).join('');

export const newJoinToken = (): string => `${randomText(6)}.${randomText(16)}`;

export function parseJoinToken(token: string): { id: string; secret: string } | undefined {
  const [, id, secret] = /^([a-z0-9]{6})\.([a-z0-9]{16})$/.exec(token) ?? [];
  return id && secret ? { id, secret } : undefined;
}

const fieldOf = (stored: KubeObject, name: string) =>
  Buffer.from(stringAt(stored, 'data', name) ?? '', 'base64').toString();

export const secretPartIn = (stored: KubeObject): string => fieldOf(stored, 'token-secret');

export const isJoinToken = (stored: KubeObject): boolean =>
  stored.type === TYPE &&
  fieldOf(stored, 'usage-bootstrap-authentication') === 'true' &&
  fieldOf(stored, 'auth-extra-groups').split(',').includes(GROUP);

/** One that sets no bounds is good for one use within a day. A bound that cannot be read allows nothing. */
export function joinTermsOf(stored: KubeObject): JoinTerms {
  const [{ annotations, creationTimestamp = '' }, expiration] = [stored.metadata, fieldOf(stored, 'expiration')];
  const labels = (own(annotations, Annotation.labels) ?? '').split(',').filter(Boolean);
  return {
    expiresAt: (expiration ? Date.parse(expiration) : Date.parse(creationTimestamp) + LIFETIME_IF_UNSET_MS) || 0,
    usesLeft: Number(own(annotations, Annotation.usesLeft) ?? 1) || 0,
    authorities: own(annotations, Annotation.authorities)?.split(','),
    cluster: own(annotations, Annotation.cluster),
    needsApproval: (own(annotations, Annotation.needsApproval) ?? 'false') !== 'false',
    labels: unlessEmpty(Object.fromEntries(labels.map((pair) => pair.split('=') as [string, string]))),
    maxCapacity: own(annotations, MAX_CAPACITY_ANNOTATION),
  };
}

export const withOneUseLess = (stored: KubeObject): KubeObject =>
  withMarks(stored, { annotations: { [Annotation.usesLeft]: String(joinTermsOf(stored).usesLeft - 1) } });

export function joinTokenSecret(token: string, terms: JoinTerms): KubeObject {
  const [id = '', secret = ''] = token.split('.');
  const { expiresAt, usesLeft, authorities, cluster, needsApproval, labels, maxCapacity } = terms;
  const annotations = {
    [Annotation.usesLeft]: String(usesLeft),
    ...(authorities && { [Annotation.authorities]: authorities.join() }),
    ...(cluster && { [Annotation.cluster]: cluster }),
    ...(needsApproval && { [Annotation.needsApproval]: 'true' }),
    ...(labels && {
      [Annotation.labels]: Object.entries(labels)
        .map((pair) => pair.join('='))
        .join(),
    }),
    ...(maxCapacity && { [MAX_CAPACITY_ANNOTATION]: maxCapacity }),
  };
  const fields = {
    'token-id': id,
    'token-secret': secret,
    expiration: timestamp(expiresAt),
    'usage-bootstrap-authentication': 'true',
    'auth-extra-groups': GROUP,
  };
  const metadata = { ...joinTokenName(id), annotations };
  return { apiVersion: 'v1', kind: 'Secret', metadata, type: TYPE, data: mapValues(fields, (text) => btoa(text)) };
}
