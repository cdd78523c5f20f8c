import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createSecureContext, type SecureContext, type SecureContextOptions, type TlsOptions } from 'node:tls';
import { acceptedIn, FlotillaError, INTERNAL_NAME, messageOf, Notifier, type Rotation } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Ports } from '@flotilla/runtime';
import type { Authorities } from './authorities.ts';
import { crossSign, isHalfSpent, issueServerCertificate, type KeyPair } from './certificates.ts';

const CHECK_INTERVAL_MS = 10_000;

export interface TlsSettings {
  readonly authorities: Authorities;
  readonly names: readonly string[];
  /** The operator's own certificate. The files are read again when they change. */
  readonly files?: { readonly cert: string; readonly key: string };
  /** PEM. Client certificates may be signed by it, as well as by the authority. */
  readonly clientCa?: string;
}

/** What this process's servers show and trust, kept fresh. */
export class ServerTls {
  readonly #listeners = new Set<(context: SecureContextOptions) => void>();
  #issued?: { readonly pair: KeyPair; readonly under: Rotation<KeyPair> };
  #internal?: SecureContext;
  #context: SecureContextOptions = {};

  private constructor(
    private readonly ports: Ports<'clock' | 'tasks' | 'log'>,
    private readonly settings: TlsSettings,
  ) {}

  static async start(ports: Ports<'clock' | 'tasks' | 'log'>, settings: TlsSettings): Promise<ServerTls> {
    const tls = new ServerTls(ports, settings);
    await tls.#refresh();
    ports.tasks.spawn(tls.#keepFresh());
    return tls;
  }

  get context(): SecureContextOptions {
    return this.#context;
  }

  /** In PEM, as they are now. */
  get certificates(): { authority: string; serving: string; clientAuthority?: string } {
    const { authorities, clientCa } = this.settings;
    const authority = authorities.rotation.current;
    return { authority: authority.cert, serving: String(this.#context.cert), clientAuthority: clientCa };
  }

  /** A client certificate is asked for and not required. Those who trust only our authority ask by the internal name. */
  get options(): TlsOptions {
    return {
      requestCert: true,
      rejectUnauthorized: false,
      SNICallback: (name, use) => use(null, name === INTERNAL_NAME ? this.#internal : undefined),
    };
  }

  onChange(listener: (context: SecureContextOptions) => void): void {
    this.#listeners.add(listener);
  }

  async #keepFresh(): Promise<void> {
    const [{ clock, tasks, log }, { authorities }, changed] = [this.ports, this.settings, new Notifier()];
    authorities.onChange(() => changed.notify());
    for (let tried = this.#issued?.under; ;) {
      await changed.pauseUntil(() => authorities.rotation !== tried, clock, CHECK_INTERVAL_MS, tasks.signal);
      if (tasks.signal.aborted) return;
      tried = authorities.rotation;
      await this.#refresh().catch((err: unknown) => log.warn({ err }, 'cannot renew the certificate'));
    }
  }

  async #refresh(): Promise<void> {
    const { authorities, names, files, clientCa } = this.settings;
    const [now, { rotation, bundle }] = [this.ports.clock.now(), authorities];
    const ca = [bundle, ...(clientCa ? [clientCa] : [])];
    if (this.#issued?.under !== rotation || isHalfSpent(this.#issued.pair.cert, now)) {
      this.#issued = { pair: await issueChain(rotation, names, now), under: rotation };
      this.#internal = createSecureContext({ ...this.#issued.pair, ca });
    }
    const context = { ...(files ? await readKeyPair(files) : this.#issued.pair), ca };
    if (jsonEqual(context, this.#context)) return;
    this.#context = context;
    for (const listener of this.#listeners) listener(context);
  }
}

/** During a rotation, a client may trust either authority, or both. */
async function issueChain(rotation: Rotation<KeyPair>, names: readonly string[], now: number): Promise<KeyPair> {
  const newest = rotation.next ?? rotation.current;
  const { key, cert } = await issueServerCertificate(newest, names, now);
  const older = acceptedIn(rotation).filter((one) => one !== newest);
  return { key, cert: [cert, ...(await Promise.all(older.map((one) => crossSign(newest, one, now))))].join('') };
}

async function readKeyPair(files: KeyPair): Promise<KeyPair> {
  const pair = { cert: await readFile(files.cert, 'utf8'), key: await readFile(files.key, 'utf8') };
  try {
    if (!new X509Certificate(pair.cert).checkPrivateKey(createPrivateKey(pair.key))) {
      throw new Error('they do not match');
    }
    return pair;
  } catch (cause) {
    throw new FlotillaError(
      'BadRequest',
      `${files.cert} and ${files.key} are not a certificate and its key: ${messageOf(cause)}`,
    );
  }
}
