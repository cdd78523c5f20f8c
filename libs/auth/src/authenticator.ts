import type { PeerCertificate } from 'node:tls';
import { FlotillaError } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { digestOfToken, nameInToken } from '@flotilla/kinds/access-token';
import { API_AUDIENCE } from './account-tokens.ts';
import type { Accounts } from './accounts.ts';
import type { ResourceAction } from './action.ts';
import type { Authorities } from './authorities.ts';
import { type Authorizer, impersonating } from './authorizer.ts';
import { ADMINS, authenticated, type Caller, serviceAccountGroups } from './caller.ts';
import { holderOfConsoleToken } from './console-token.ts';
import type { Tokens } from './credentials.ts';
import type { Directory } from './directory.ts';
import { holderOfSignInToken, newSignInToken, SIGN_IN_LIFETIME_MS } from './sign-in-token.ts';

/** What a request brings to say who sent it. */
export interface RequestCredentials {
  /** The values of a header, by its name in lower case. */
  readonly header: (name: string) => readonly string[];
  /** Only one that TLS has verified. */
  readonly certificate?: Partial<PeerCertificate>;
}

/** Nothing for a token that is not its to judge. It throws for one that is, and that is bad. */
export type TokenAuthenticator = (token: string) => Promise<Caller | undefined>;

export const bearerTokenIn = ({ header }: RequestCredentials): string | undefined =>
  /^Bearer +(\S+)$/i.exec(header('authorization')[0] ?? '')?.[1];

const unauthorized = (message = 'a valid bearer token or client certificate is required') =>
  new FlotillaError('Unauthorized', message);

/** Finds out who is calling. */
export class Authenticator {
  private readonly directory: Directory;
  /** By digest, so that the time that a lookup takes tells nothing about them. */
  readonly #fixed: ReadonlyMap<string, Caller>;

  constructor(
    private readonly authorizer: Authorizer,
    private readonly tokens: Tokens,
    private readonly authorities: Authorities,
    private readonly accounts: Accounts,
    private readonly external?: TokenAuthenticator,
  ) {
    this.directory = authorizer.directory;
    this.#fixed = new Map([
      [digestOfToken(tokens.admin), authenticated('admin', [ADMINS])],
      [digestOfToken(tokens.service), { name: 'flotilla:service', groups: [], isService: true }],
    ]);
  }

  /** `onRefused` is called for a known caller who may not be who they ask to be. */
  async authenticate(
    { header, certificate }: RequestCredentials,
    onRefused?: (caller: Caller, action: ResourceAction) => void,
  ): Promise<Caller> {
    const token = bearerTokenIn({ header });
    const fixed = token ? this.#fixed.get(digestOfToken(token)) : undefined;
    const [user] = header('impersonate-user');
    const groups = header('impersonate-group');
    if (fixed && user === undefined && groups.length === 0) return fixed;

    if (!token && !certificate) throw unauthorized();
    await this.directory.refresh();
    const caller = fixed ?? (await (token ? this.#holderOf(token) : this.#subjectOf(certificate)));
    if (!caller) throw unauthorized();
    if (user) {
      const refused = impersonating(user, groups).find((action) => !this.authorizer.allows(caller, action));
      if (refused) onRefused?.(caller, refused);
      return this.#actingAs(caller, user, groups);
    }
    if (groups.length > 0) throw new FlotillaError('BadRequest', 'Impersonate-Group needs Impersonate-User');
    return caller;
  }

  /** For a TokenReview: the holder, and those of the audiences that the token is for. With none, it is this server's. */
  async review(token: string, audiences: readonly string[]): Promise<{ caller: Caller; audiences: string[] }> {
    const wanted = audiences.length > 0 ? audiences : [API_AUDIENCE];
    const ofAccount = await this.accounts.holderOf(token, wanted);
    if (ofAccount) return ofAccount;
    const caller = await this.authenticate({ header: (name) => (name === 'authorization' ? [`Bearer ${token}`] : []) });
    if (!wanted.includes(API_AUDIENCE)) throw unauthorized('the token is for another audience');
    return { caller, audiences: [API_AUDIENCE] };
  }

  /**
   * Only for a client certificate and for the admin's token. Any other token can be revoked or has an end of its own,
   * and one that was had for it would outlast that.
   */
  signInTokenFor(credentials: RequestCredentials): string | undefined {
    const { certificate, header } = credentials;
    const token = bearerTokenIn(credentials);
    const caller = token ? this.#fixed.get(digestOfToken(token)) : this.#subjectOf(certificate);
    if (!caller || caller.isService || header('impersonate-user').length > 0) return undefined;
    const ownEnd = token ? Infinity : Date.parse(certificate?.valid_to ?? '');
    const expiresAt = Math.min(this.directory.now() + SIGN_IN_LIFETIME_MS, ownEnd);
    return newSignInToken({ ...caller, expiresAt }, this.tokens.admin);
  }

  async #holderOf(token: string): Promise<Caller | undefined> {
    const name = nameInToken(token);
    const { directory, tokens } = this;
    if (!name) {
      return (
        holderOfConsoleToken(token, tokens.admin, () => directory.now()) ??
        holderOfSignInToken(token, tokens.admin, () => directory.now()) ??
        (await this.accounts.holderOf(token, [API_AUDIENCE]))?.caller ??
        this.external?.(token)
      );
    }
    const spec = directory.tokenNamed(name)?.spec;
    if (spec?.sha256 !== digestOfToken(token)) return undefined;
    const hasExpired = () => Date.parse(spec.expiresAt ?? '') <= directory.now();
    if (hasExpired()) throw unauthorized(`the token expired at ${spec.expiresAt ?? ''}`);
    return authenticated(
      spec.user,
      spec.groups ?? [],
      () => !hasExpired() && jsonEqual(directory.tokenNamed(name)?.spec, spec),
    );
  }

  /** As in Kubernetes, the common name is the user and each organization a group. */
  #subjectOf({ raw, subject, valid_to: end = '' }: RequestCredentials['certificate'] = {}): Caller | undefined {
    const [name] = [subject?.CN ?? []].flat();
    if (!name) return undefined;
    const { authorities, directory } = this;
    const issuer = raw && authorities.issuerOf(raw);
    const isTrusted = () => !issuer || authorities.trusts(issuer);
    if (!isTrusted()) return undefined;
    authorities.noteUse(issuer, name, directory.now());
    return authenticated(name, [subject?.O ?? []].flat(), () => isTrusted() && directory.now() < Date.parse(end));
  }

  #actingAs(impersonator: Caller, user: string, asked: readonly string[]): Caller {
    const needed = impersonating(user, asked);
    this.authorizer.check(impersonator, ...needed);
    const home = needed[0]?.namespace;
    const groups = asked.length === 0 && home ? serviceAccountGroups(home) : asked;
    const isStillValid = () =>
      impersonator.isStillValid?.() !== false && needed.every((one) => this.authorizer.allows(impersonator, one));
    return { ...authenticated(user, groups, isStillValid), impersonator };
  }
}
