// What the use of a join token changes.
import { digestOf, FlotillaError } from '@flotilla/base';
import { AWAITING_APPROVAL, Cluster, isPull, MAX_CAPACITY_ANNOTATION } from '@flotilla/kinds/cluster';
import { type JoinTerms, joinTermsOf, withOneUseLess } from '@flotilla/kinds/join-token';
import { isOwnedBy, isTerminating, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { type Operation, put, remove } from '@flotilla/store';

export interface Application {
  readonly name: string;
  readonly memberId?: string;
  readonly publicKey: string;
  readonly token: KubeObject;
  /** The Cluster of that name, and the Secrets that it refers to. */
  readonly cluster?: Cluster;
  readonly pushSecrets: readonly KubeObject[];
  /** The Cluster that has the member's id. */
  readonly sameMember?: Cluster;
}

/** By the first key, so that an agent whose reply was lost is known when it asks again. */
export const enrollmentOf = (publicKey: string): string => digestOf(publicKey);

function objectionTo(
  { name, memberId, token, cluster, sameMember }: Application,
  terms: JoinTerms,
): string | undefined {
  if (terms.usesLeft < 1) return 'the token has been used up';
  if (terms.cluster !== undefined && terms.cluster !== name) return `the token is for cluster "${terms.cluster}"`;
  if (sameMember && sameMember.metadata.name !== name) {
    return `this cluster has already joined, as "${sameMember.metadata.name}"`;
  }
  if (terms.cluster === undefined) return cluster && `another cluster is named "${name}"`;
  const isOwn = cluster && (!token.metadata.ownerReferences || isOwnedBy(token, cluster));
  if (!isOwn || isTerminating(cluster)) return `the cluster "${name}" that the token is for has been deleted`;
  const { id = memberId } = cluster.spec;
  return memberId && id !== memberId ? `this is not the cluster that joined as "${name}"` : undefined;
}

/** Only the name and the id come from the agent. Anything else could draw workloads to it. */
function newCluster(name: string, { labels, needsApproval, maxCapacity }: JoinTerms): Cluster {
  const annotations = {
    ...(needsApproval && { [AWAITING_APPROVAL]: 'true' }),
    ...(maxCapacity && { [MAX_CAPACITY_ANNOTATION]: maxCapacity }),
  };
  return admit(Cluster, { metadata: { name, labels, annotations }, spec: { syncMode: 'Pull' } }).object;
}

/** A Push cluster changes its mode only now, so it is never without someone to deliver to it. */
function inPullMode(cluster: Cluster): Cluster['spec'] {
  if (isPull(cluster)) return cluster.spec;
  const { apiEndpoint, secretRef, impersonatorSecretRef, insecureSkipTLSVerification, proxyURL, proxyHeader, ...rest } =
    cluster.spec;
  return { ...rest, syncMode: 'Pull' };
}

/** `main` writes the Cluster. It throws if the application is refused. */
export function planEnrollment(application: Application): { main: Operation<Cluster>; others: Operation[] } {
  const { name, memberId, publicKey, token, cluster, pushSecrets } = application;
  const [terms, enrollment] = [joinTermsOf(token), enrollmentOf(publicKey)];
  if (cluster?.status?.agent?.enrollment === enrollment) return { main: put(Cluster, cluster, cluster), others: [] };
  const objection = objectionTo(application, terms);
  if (objection) throw new FlotillaError('Forbidden', objection);

  const base = cluster ?? newCluster(name, terms);
  const spec = { ...inPullMode(base), id: base.spec.id ?? memberId };
  const unneeded = isPull(base) ? [] : pushSecrets.filter((secret) => isOwnedBy(secret, base));
  return {
    main: put(Cluster, cluster, { ...base, spec, status: { ...base.status, agent: { enrollment } } }),
    others: [
      put(builtIn.Secret, token, withOneUseLess(token)),
      ...unneeded.map((secret) => remove(builtIn.Secret, secret)),
    ],
  };
}
