// The facts by which `flotilla rotate` decides whether its next step is safe.
import type { Auth } from '@flotilla/auth';
import { exactTimestamp, type Rotation } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { isTokenSecret } from '@flotilla/kinds/account-token';
import { agentOf, Cluster } from '@flotilla/kinds/cluster';
import { isJoinToken, joinTermsOf } from '@flotilla/kinds/join-token';
import { keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { secretField } from '@flotilla/kube-client';
import { SERVICES } from '@flotilla/runtime';
import { Type } from '@sinclair/typebox';
import type { QueryContext } from './context.ts';
import { adminQuery, listing } from './query.ts';

const MAX_NAMES_SHOWN = 20;

/** The keys of the process that answers. */
export interface EncryptionSource {
  readonly ids: Rotation<string>;
  countLeftovers(): Promise<number>;
}

const ids = Type.Object({
  current: Type.String({ description: 'The id of the one that encrypts or signs' }),
  next: Type.Optional(Type.String({ description: 'Accepted, and not yet used' })),
  previous: Type.Unsafe<readonly string[]>(Type.Array(Type.String(), { description: 'Accepted, and no longer used' })),
});

const some = (description: string) =>
  Type.Object(
    { total: Type.Integer(), names: Type.Array(Type.String(), { description: `The first ${MAX_NAMES_SHOWN}` }) },
    { description },
  );

const someOf = (names: string[]) => ({ total: names.length, names: names.sort(compareText).slice(0, MAX_NAMES_SHOWN) });

function authorityFacts({ authorities, clusters, objectsOf, now }: QueryContext, tokens: Auth['accountTokens']) {
  const [{ current }, secrets] = [authorities.ids, objectsOf(builtIn.Secret)];
  const needsOther = (cluster: Cluster) => agentOf(cluster) && agentOf(cluster)?.authority !== current;
  function trustsOther(secret: KubeObject): boolean {
    const { usesLeft, expiresAt, authorities: trusted } = joinTermsOf(secret);
    return usesLeft > 0 && expiresAt > now() && !trusted?.includes(current);
  }
  const holdsOldToken = (secret: KubeObject) =>
    isTokenSecret(secret) && authorities.isPrevious(tokens.issuerOf(secretField(secret, 'token')));
  const joinTokens = secrets.filter(isJoinToken).filter(trustsOther);
  return {
    ...authorities.ids,
    agents: someOf(
      clusters
        .values()
        .filter(needsOther)
        .map(({ metadata }) => metadata.name),
    ),
    joinTokens: someOf(joinTokens.map((secret) => secretField(secret, 'token-id'))),
    tokenSecrets: someOf(secrets.filter(holdsOldToken).map(({ metadata }) => keyOf(metadata))),
  };
}

async function encryptionFacts(encryption: EncryptionSource) {
  const { ids } = encryption;
  return { ...ids, leftovers: ids.previous.length > 0 ? await encryption.countLeftovers() : undefined };
}

export const rotationQuery = (auth: Auth, encryption: EncryptionSource | undefined) =>
  adminQuery({
    path: '/rotation',
    summary: 'The authorities and encryption keys of each replica, and what still needs a previous one',
    query: Type.Object({}, { additionalProperties: false }),
    needs: () => [{ verb: 'get', path: '/admin/v1/rotation' }, ...listing(Cluster, builtIn.Secret)({})],
    reply: Type.Object({
      replicas: Type.Array(
        Type.Object({
          service: Type.String({ enum: SERVICES }),
          instance: Type.String({ description: 'Host name and process id' }),
          authorities: Type.Optional(ids),
          encryptionKeys: Type.Optional(ids),
          lastUseOfPrevious: Type.Optional(
            Type.Object(
              { user: Type.String(), time: Type.String() },
              { description: 'Who last showed it a client certificate or a token of a previous authority' },
            ),
          ),
        }),
        { description: 'One of an earlier release reports none of its credentials' },
      ),
      time: Type.String({ description: "By the api's clock" }),
      authorities: Type.Object(
        {
          ...ids.properties,
          agents: some('The clusters whose agents are not known to have a certificate of the current one'),
          joinTokens: some('Those that can be used, and whose bootstrap files are not known to have the current one'),
          tokenSecrets: some("The Secrets that hold a ServiceAccount's token of a previous one"),
        },
        { description: 'Those of the replica that answers' },
      ),
      encryptionKeys: Type.Optional(
        Type.Object(
          {
            ...ids.properties,
            leftovers: Type.Optional(
              Type.Integer({ description: 'While there is a previous key: the objects not under the current one' }),
            ),
          },
          { description: 'Those of the replica that answers. Absent if the store is in memory' },
        ),
      ),
    }),
    async answer(_query, context) {
      // First, so that what is counted below was counted after each replica had what it reports.
      const replicasOf = await context.liveReplicas();
      const replicas = SERVICES.flatMap((service) =>
        replicasOf(service).map(({ instance, credentials: { lastUseOfPrevious: use, ...held } = {} }) => ({
          service,
          instance,
          ...held,
          lastUseOfPrevious: use && { user: use.user, time: exactTimestamp(use.time) },
        })),
      );
      return {
        replicas,
        time: exactTimestamp(context.now()),
        authorities: authorityFacts(context, auth.accountTokens),
        encryptionKeys: encryption && (await encryptionFacts(encryption)),
      };
    },
  });
