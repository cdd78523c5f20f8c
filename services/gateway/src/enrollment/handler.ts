import { actionOn, authorOf, bearerTokenIn, type Caller } from '@flotilla/auth';
import { digestOf, FlotillaError, isLostRace, retryingRaces } from '@flotilla/base';
import { Cluster, credentialKeysOf } from '@flotilla/kinds/cluster';
import { isJoinToken, joinTermsOf, joinTokenName, parseJoinToken, secretPartIn } from '@flotilla/kinds/join-token';
import { keyOf, type KubeObject, normalEvent, parseKey, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Authenticate, Enroll, type Handler, invalidField, type wire } from '@flotilla/rpc';
import { Allowance } from '../allowance.ts';
import { issueCertificates } from '../certificates.ts';
import type { Gateway } from '../context.ts';
import { enrollmentOf, planEnrollment } from './plan.ts';

const USER_PREFIX = 'system:bootstrap:';

const notValid = () =>
  new FlotillaError('Unauthorized', 'the join token is not valid: it may have expired, or been revoked');

function liveToken({ caches, ports }: Gateway, id: string): KubeObject {
  const token = caches.joinTokens.get(keyOf(joinTokenName(id)));
  if (!token || !isJoinToken(token) || joinTermsOf(token).expiresAt <= ports.clock.now()) throw notValid();
  return token;
}

export const tokenAuthenticator =
  (gateway: Gateway): Authenticate =>
  async (credentials) => {
    const given = parseJoinToken(bearerTokenIn(credentials) ?? '');
    if (!given) throw notValid();
    await gateway.ports.cache.sync(gateway.ports.tasks.signal);
    // By digest, so that the time that the comparison takes tells nothing.
    if (digestOf(secretPartIn(liveToken(gateway, given.id))) !== digestOf(given.secret)) throw notValid();
    return { name: USER_PREFIX + given.id, groups: ['system:bootstrappers'] };
  };

async function record(gateway: Gateway, caller: Caller, request: wire.EnrollRequest, signal: AbortSignal) {
  const [{ caches, ports }, { cluster: name = '', memberId, publicKey = '' }] = [gateway, request];
  await ports.cache.sync(signal);
  const cluster = caches.clusters.get(name);
  const secrets = (cluster ? credentialKeysOf(cluster) : []).map((key) =>
    ports.objects.get(builtIn.Secret, parseKey(key)),
  );
  const { main, others } = planEnrollment({
    name,
    memberId: memberId || undefined,
    publicKey,
    cluster,
    pushSecrets: (await Promise.all(secrets)).filter((secret) => secret !== undefined),
    token: liveToken(gateway, caller.name.slice(USER_PREFIX.length)),
    sameMember: memberId ? caches.clustersById.get(memberId)[0] : undefined,
  });
  return { cluster: await ports.objects.write(main, others, { author: authorOf(caller) }), isNew: others.length > 0 };
}

function checkRequest(
  { authority }: Gateway,
  { cluster = '', memberId = '', publicKey = '' }: wire.EnrollRequest,
): void {
  const fault = Cluster.nameRule?.(cluster);
  if (fault) throw invalidField('cluster', fault);
  if (!/^[\w-]{0,64}$/.test(memberId)) throw invalidField('member_id', 'must be a uid');
  // Before a use of the token is spent.
  authority.checkKey(publicKey);
}

export function enrollHandler(gateway: Gateway): Handler<wire.EnrollRequest, wire.EnrollResponse> {
  const allowance = new Allowance(gateway.ports.clock);
  return async (request, { caller, signal }) => {
    checkRequest(gateway, request);
    const { cluster: name = '', publicKey = '' } = request;
    const audit = (outcome: string) =>
      gateway.audit({ caller, action: actionOn('create', Cluster, { name }), uri: Enroll.path, outcome });
    const { cluster, isNew } = await retryingRaces(() => record(gateway, caller, request, signal), isLostRace).catch(
      (error: unknown) => {
        // Or a token that is used up could still flood the audit log.
        allowance.spend('refused enrollments');
        audit('PERMISSION_DENIED');
        throw error;
      },
    );
    if (isNew) {
      audit('OK');
      gateway.recordEvent(normalEvent(cluster, 'AgentEnrolled', `An agent has joined, as ${caller.name}`));
    }
    const agent = { cluster: name, uid: uidOf(cluster), enrollment: enrollmentOf(publicKey) };
    return { enrollment: agent.enrollment, certificates: await issueCertificates(gateway, agent, publicKey) };
  };
}
