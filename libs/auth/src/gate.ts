import type { PeerCertificate } from 'node:tls';
import { FlotillaError } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import { digestOfToken, nameInToken } from '@flotilla/kinds/access-token';
import type { Runtime } from '@flotilla/runtime';
import { type Action, describeRefusal, type ResourceAction } from './action.ts';
import { ADMINS, authenticated, type Caller } from './caller.ts';
import { holderOfConsoleToken } from './console-token.ts';
import type { Tokens } from './credentials.ts';
import { BASIC_RULES, EVERYTHING, ONLOOKER_RULES } from './default-roles.ts';
import { type Directory, openDirectory } from './directory.ts';
import { allows, type Rule } from './rules.ts';

/** What a request brings to say who sent it. */
export interface Proof {
  /** The values of a header, by its name in lower case. */
  readonly header: (name: string) => readonly string[];
  /** Only one that TLS has verified. */
  readonly certificate?: Partial<PeerCertificate>;
}

/** Nothing for a token that is not its to judge. It throws for one that is, and that is bad. */
export type Authenticator = (token: string) => Promise<Caller | undefined>;

const unauthorized = (message = 'a valid bearer token or client certificate is required') =>
  new FlotillaError('Unauthorized', message);

/** The actions that acting as this user, in these groups, takes. */
export function impersonating(user: string, groups: readonly string[]): ResourceAction[] {
  const [, namespace, account] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user) ?? [];
  return [
    account ? { resource: 'serviceaccounts', namespace, name: account } : { resource: 'users', name: user },
    ...groups.map((name) => ({ resource: 'groups', name })),
  ].map((target) => ({ verb: 'impersonate', group: '', ...target }));
}

/** Who is calling and what they may do: the one check that every route and RPC passes. */
export class Gate {
  readonly directory: Directory;
  /** By digest, so that the time that a lookup takes tells nothing about them. */
  readonly #fixed: ReadonlyMap<string, Caller>;

  constructor(
    runtime: Runtime,
    private readonly tokens: Tokens,
    private readonly outsider?: Authenticator,
  ) {
    this.directory = openDirectory(runtime);
    this.#fixed = new Map([
      [digestOfToken(tokens.admin), authenticated('admin', [ADMINS])],
      [digestOfToken(tokens.service), { name: 'flotilla:service', groups: [], isService: true }],
    ]);
  }

  /** `onRefused` is told of a known caller who may not be who they ask to be. */
  async identify(
    { header, certificate }: Proof,
    onRefused?: (caller: Caller, action: ResourceAction) => void,
  ): Promise<Caller> {
    const token = /^Bearer +(\S+)$/i.exec(header('authorization')[0] ?? '')?.[1];
    const fixed = token ? this.#fixed.get(digestOfToken(token)) : undefined;
    const [user] = header('impersonate-user');
    const groups = header('impersonate-group');
    if (fixed && user === undefined && groups.length === 0) return fixed;

    if (!token && !certificate) throw unauthorized();
    await this.directory.refresh();
    const caller = fixed ?? (await (token ? this.#holderOf(token) : this.#subjectOf(certificate)));
    if (!caller) throw unauthorized();
    if (user) {
      const refused = impersonating(user, groups).find((action) => !this.allows(caller, action));
      if (refused) onRefused?.(caller, refused);
      return this.#actingAs(caller, user, groups);
    }
    if (groups.length > 0) throw new FlotillaError('BadRequest', 'Impersonate-Group needs Impersonate-User');
    return caller;
  }

  rulesFor(caller: Caller, namespace: string | undefined): readonly Rule[] {
    if (caller.isService) return [];
    if (caller.isOnlooker) return [...BASIC_RULES, ...ONLOOKER_RULES];
    return caller.groups.includes(ADMINS)
      ? EVERYTHING
      : [...BASIC_RULES, ...this.directory.rulesFor(caller, namespace)];
  }

  allows(caller: Caller, action: Action): boolean {
    return this.rulesFor(caller, 'path' in action ? undefined : action.namespace).some((rule) => allows(rule, action));
  }

  /** Throws unless the caller, whose credential must still be good, may do all of this. */
  check(caller: Caller, ...actions: readonly Action[]): void {
    if (caller.isStillValid?.() === false) throw unauthorized('the credential has expired, or has been revoked');
    const refused = actions.find((action) => !this.allows(caller, action));
    if (!refused) return;
    throw new FlotillaError('Forbidden', describeRefusal(caller.name, refused));
  }

  async #holderOf(token: string): Promise<Caller | undefined> {
    const name = nameInToken(token);
    const { directory, tokens } = this;
    if (!name) return holderOfConsoleToken(token, tokens.admin, () => directory.now()) ?? this.outsider?.(token);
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
  #subjectOf({ subject, valid_to: end = '' }: Proof['certificate'] = {}): Caller | undefined {
    const [name] = [subject?.CN ?? []].flat();
    return name
      ? authenticated(name, [subject?.O ?? []].flat(), () => this.directory.now() < Date.parse(end))
      : undefined;
  }

  #actingAs(impersonator: Caller, user: string, asked: readonly string[]): Caller {
    const needed = impersonating(user, asked);
    this.check(impersonator, ...needed);
    const home = needed[0]?.namespace;
    const groups = asked.length === 0 && home ? ['system:serviceaccounts', `system:serviceaccounts:${home}`] : asked;
    const isStillValid = () =>
      impersonator.isStillValid?.() !== false && needed.every((one) => this.allows(impersonator, one));
    return { ...authenticated(user, groups, isStillValid), impersonator };
  }
}
