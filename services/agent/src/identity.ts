// The agent's key and certificate: how it gets the first with a join token, and each later one.
import { digestOf, FlotillaError, hasCode, ignoring } from '@flotilla/base';
import { type KubeObject, uidOf } from '@flotilla/kube';
import { builtIn, IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import { pathOf } from '@flotilla/kube-client';
import type { GatewayAccess, wire } from '@flotilla/rpc/agent';
import type { Credentials, CredentialStore } from './credentials.ts';
import type { Agent } from './ports.ts';

export class Identity {
  readonly #store: CredentialStore;
  #credentials: Credentials = {};
  #isTokenRefused = false;

  constructor(private readonly agent: Agent) {
    this.#store = agent.credentialsIn(agent.client);
  }

  get enrollment(): string | undefined {
    return this.#credentials.current?.enrollment;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#credentials = await this.#store.load(signal);
  }

  /** It joins first if that is due. An error is `final` if the token is refused, and there is no certificate to go on with. */
  async access(signal: AbortSignal): Promise<GatewayAccess> {
    const { bootstrap, log } = this.agent;
    if (this.#credentials.current?.tokenDigest !== digestOf(bootstrap.token) && !this.#isTokenRefused) {
      await this.#enroll(signal).catch((err: unknown) => {
        if (!hasCode(err, 'Unauthorized', 'Forbidden', 'Invalid')) throw err;
        if (!this.#credentials.current) {
          throw new FlotillaError(err.code, `cannot join: ${err.message}`, { final: true });
        }
        this.#isTokenRefused = true;
        log.warn({ err }, 'the new join token is refused, so the agent keeps its certificate');
      });
    }
    const { key, cert, ca = '' } = this.#credentials.current ?? {};
    return { address: bootstrap.gateway, key, cert, ca };
  }

  async renew(ask: (publicKey: string) => Promise<wire.Certificates | undefined>, signal: AbortSignal): Promise<void> {
    const [{ privateKey: key, publicKey }, { current }] = [this.agent.newKeyPair(), this.#credentials];
    const { agent: cert, authority: ca } = (await ask(publicKey)) ?? {};
    if (current && cert && ca) await this.#save({ current: { ...current, key, cert, ca } }, signal);
  }

  async #enroll(signal: AbortSignal): Promise<void> {
    const { bootstrap, cluster, client, link, log } = this.agent;
    const { applying = this.agent.newKeyPair() } = this.#credentials;
    if (!this.#credentials.applying) await this.#save({ ...this.#credentials, applying }, signal);
    const identity = (await client
      .request('GET', pathOf(builtIn.Namespace, { name: IDENTITY_NAMESPACE }), { signal })
      .catch(ignoring('Forbidden', 'NotFound'))) as KubeObject | undefined;
    const request = { cluster, memberId: identity && uidOf(identity), publicKey: applying.publicKey };
    const connection = link({ address: bootstrap.gateway, ca: bootstrap.ca });
    const reply = await connection.enroll(bootstrap.token, request, signal).finally(() => connection.close());
    const { enrollment = '', certificates: { agent: cert = '', authority: ca = '' } = {} } = reply;
    const current = { key: applying.privateKey, cert, ca, enrollment, tokenDigest: digestOf(bootstrap.token) };
    await this.#save({ current }, signal);
    log.info({ cluster }, 'joined');
  }

  async #save(credentials: Credentials, signal: AbortSignal): Promise<void> {
    await this.#store.save(credentials, signal);
    this.#credentials = credentials;
  }
}
