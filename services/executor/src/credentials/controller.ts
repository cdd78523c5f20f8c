import { messageOf, timestamp, wallTimeOf } from '@flotilla/base';
import { generationChanged, keysOf, watch } from '@flotilla/controller';
import { type Cluster, expiryReasonOf } from '@flotilla/kinds/cluster';
import { keyOf, type KubeObject, normalEvent, uidOf } from '@flotilla/kube';
import { endpointOf, requestToken, secretField } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import type { Effect, Ports, Sharding, StoreController } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import type { ConnectionOptions } from '../connections.ts';
import { type CheckedToken, planCredentials } from './plan.ts';
import { type ExpiringToken, expiringTokenIn, expiringTokensOf, type Renewal, withToken } from './token.ts';

/** Between two requests for one token. It holds after a success too, since clocks that differ can make a new one look due. */
const RETRY_INTERVAL_MS = 30_000;
/** Timers stand still while a machine sleeps, and cannot be set weeks ahead. */
const MAX_WAIT_MS = 60_000;

/** What came of the last request for a token. */
interface Attempt {
  /** The one that the Secret holds as a result. */
  readonly token: string;
  readonly retryAt: number;
  readonly failure?: string;
}

/** Renews each cluster's tokens, and says when they expire. */
export function credentialsController(
  { clock, metrics }: Ports<'clock' | 'metrics'>,
  { clusters, secrets, clustersBySecret }: Caches,
  sharding: Sharding,
  connect: ConnectionOptions['connect'],
): StoreController {
  const secretNamed = (key: string) => secrets.get(key);
  /** By the name of each cluster that has a token which expires. */
  const attemptsOn = new Map<string, readonly Attempt[]>();

  function forget(name: string): void {
    attemptsOn.delete(name);
    for (const gauge of [metrics.credentialsExpiration, metrics.credentialsExpiring]) gauge.remove({ cluster: name });
  }
  sharding.changes.subscribe(() => [...attemptsOn.keys()].filter((name) => sharding.hasGivenUp(name)).forEach(forget));

  function measure(cluster: Cluster): void {
    const [{ name }, expirationTime] = [cluster.metadata, cluster.status?.credentials?.expirationTime];
    if (!expirationTime) {
      forget(name);
      return;
    }
    metrics.credentialsExpiration.set({ cluster: name }, Date.parse(expirationTime) / 1000);
    metrics.credentialsExpiring.set({ cluster: name }, expiryReasonOf(cluster) ? 1 : 0);
  }

  /** Always as the executor, so the impersonator needs no right to its own tokens. */
  async function request(cluster: Cluster, { account, lifetimeMs }: Renewal, signal: AbortSignal): Promise<string> {
    const endpoint = endpointOf(cluster, secretNamed);
    if ('fault' in endpoint) throw new Error(endpoint.fault);
    const client = connect(endpoint);
    const post = (path: string, body: object) =>
      client.request('POST', path, { body, signal, retryWhenThrottled: false });
    return requestToken(post, account, lifetimeMs).finally(() => client.close());
  }

  async function renewIfDue(
    cluster: Cluster,
    { secret, dueAt, renewal }: ExpiringToken,
    signal: AbortSignal,
  ): Promise<Attempt | undefined> {
    if ('obstacle' in renewal || clock.now() < dueAt) return undefined;
    const held = secretField(secret, 'token');
    const last = attemptsOn.get(cluster.metadata.name)?.find(({ token }) => token === held);
    if (last && clock.monotonic() < last.retryAt) return last;
    const outcome = await request(cluster, renewal, signal).then(
      (token) => ({ token }),
      (error: unknown) => ({ token: held, failure: messageOf(error) }),
    );
    signal.throwIfAborted();
    return { ...outcome, retryAt: clock.monotonic() + RETRY_INTERVAL_MS };
  }

  function outcomeOf(
    cluster: Cluster,
    old: ExpiringToken,
    attempt: Attempt | undefined,
  ): { token?: CheckedToken; effects: Effect[] } {
    if (!attempt || attempt.token === secretField(old.secret, 'token')) {
      return { token: { ...old, failure: attempt?.failure }, effects: [] };
    }
    const renewed: KubeObject = withToken(old.secret, attempt.token);
    const token = expiringTokenIn(cluster, renewed);
    const message = `The token in Secret ${keyOf(renewed.metadata)} was renewed${token ? ` until ${timestamp(token.expiresAt)}` : ''}`;
    return {
      token,
      effects: [put(builtIn.Secret, old.secret, renewed), normalEvent(cluster, 'CredentialsRenewed', message)],
    };
  }

  return {
    name: 'credentials',
    for: watch(clusters).when(generationChanged),
    watches: [watch(secrets).to(({ key }) => keysOf(clustersBySecret.get(key)))],
    // A dead member holds its reconcile for a whole timeout.
    concurrency: Infinity,
    async reconcile(name, { commit, deadline }) {
      const examined = clusters.get(name);
      const held = examined ? expiringTokensOf(examined, secretNamed) : [];
      const attempts = examined
        ? await Promise.all(held.map((token) => renewIfDue(examined, token, deadline.signal)))
        : [];
      const cluster = clusters.get(name);
      if (!examined || !cluster || uidOf(cluster) !== uidOf(examined)) {
        forget(name);
        return 'done';
      }
      const made = attempts.filter((attempt) => attempt !== undefined);
      attemptsOn.set(name, made);

      const outcomes = held.map((token, index) => outcomeOf(cluster, token, attempts[index]));
      const { updated, effects, againAt } = planCredentials(
        cluster,
        outcomes.flatMap(({ token }) => token ?? []),
        clock.now(),
      );
      await commit([...outcomes.flatMap((outcome) => outcome.effects), ...effects]);
      measure(updated);
      if (held.length === 0) return 'done';
      const retries = made.map(({ retryAt }) => wallTimeOf(clock, retryAt));
      return { againAt: Math.min(againAt, clock.now() + MAX_WAIT_MS, ...retries) };
    },
  };
}
