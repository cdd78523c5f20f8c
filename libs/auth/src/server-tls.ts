import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createSecureContext, type SecureContext, type SecureContextOptions, type TlsOptions } from 'node:tls';
import { FlotillaError, INTERNAL_NAME, messageOf } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Ports } from '@flotilla/runtime';
import { isHalfSpent, issueServerCertificate, type KeyPair } from './certificates.ts';

const CHECK_INTERVAL_MS = 10_000;

export interface TlsSettings {
  readonly authority: KeyPair;
  readonly names: readonly string[];
  /** The operator's own certificate. The files are read again when they change. */
  readonly files?: { readonly cert: string; readonly key: string };
  /** PEM. Client certificates may be signed by it, as well as by the authority. */
  readonly clientCa?: string;
}

/** What this process's servers show and trust, kept fresh. */
export class ServerTls {
  readonly #listeners = new Set<(context: SecureContextOptions) => void>();
  #issued?: KeyPair;
  #internal?: SecureContext;
  #context: SecureContextOptions = {};

  private constructor(
    private readonly ports: Ports<'clock' | 'tasks' | 'log'>,
    private readonly settings: TlsSettings,
  ) {}

  static async start(ports: Ports<'clock' | 'tasks' | 'log'>, settings: TlsSettings): Promise<ServerTls> {
    const tls = new ServerTls(ports, settings);
    await tls.#refresh();
    ports.tasks.every(CHECK_INTERVAL_MS, () =>
      tls.#refresh().catch((err: unknown) => ports.log.warn({ err }, 'cannot renew the certificate')),
    );
    return tls;
  }

  get context(): SecureContextOptions {
    return this.#context;
  }

  /** In PEM, as they are now. */
  get certificates(): { authority: string; serving: string; clientAuthority?: string } {
    const { authority, clientCa } = this.settings;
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

  async #refresh(): Promise<void> {
    const { authority, names, files, clientCa } = this.settings;
    const now = this.ports.clock.now();
    const ca = [authority.cert, ...(clientCa ? [clientCa] : [])];
    if (!this.#issued || isHalfSpent(this.#issued.cert, now)) {
      this.#issued = await issueServerCertificate(authority, names, now);
      this.#internal = createSecureContext({ ...this.#issued, ca });
    }
    const context = { ...(files ? await readKeyPair(files) : this.#issued), ca };
    if (jsonEqual(context, this.#context)) return;
    this.#context = context;
    for (const listener of this.#listeners) listener(context);
  }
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
