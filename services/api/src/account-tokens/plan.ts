import { type AccountTokens, API_AUDIENCE, looksLikeAccountToken } from '@flotilla/auth';
import { certificatesIn } from '@flotilla/base';
import { filterKeys, objectAt, unlessEmpty } from '@flotilla/base/json';
import { ACCOUNT_UID, TOKEN_FIELDS } from '@flotilla/kinds/account-token';
import { isTerminating, type KubeObject, uidOf, withMarks, withoutMarks } from '@flotilla/kube';
import { withStringDataFolded } from '@flotilla/kube/built-in';
import { secretField } from '@flotilla/kube-client';

export interface TokenIssuer {
  readonly tokens: AccountTokens;
  /** The certificates of the control plane's authorities. */
  readonly ca: string;
  /** Calls back when a rotation has changed either. */
  onChange?(listener: () => void): void;
}

const named = (object: KubeObject) => ({ name: object.metadata.name, uid: uidOf(object) });

/**
 * The Secret as it should be. It is emptied and not deleted when its account goes, since it may be a template for
 * members that have one. A token of another issuer, such as a member's that a Cluster refers to, stays.
 */
export function withCurrentToken(
  secret: KubeObject,
  account: KubeObject | undefined,
  { tokens, ca }: TokenIssuer,
): KubeObject {
  const held = secretField(secret, 'token');
  if (secret.immutable === true || isTerminating(secret) || (held && !looksLikeAccountToken(held))) return secret;
  if (!account || isTerminating(account)) {
    const data = unlessEmpty(filterKeys(objectAt(secret, 'data') ?? {}, (key) => !TOKEN_FIELDS.includes(key)));
    return tokens.read(held) ? withoutMarks({ ...secret, data }, [ACCOUNT_UID]) : secret;
  }
  const { namespace = '' } = secret.metadata;
  const token = tokens.sign({ namespace, account: named(account), secret: named(secret), audiences: [API_AUDIENCE] });
  // Replicas that mended a read-only authority each have a certificate of their own, and must not take turns.
  const heldCa = secretField(secret, 'ca.crt');
  const keepsCa = token === held && heldCa !== '' && certificatesIn(heldCa).length === certificatesIn(ca).length;
  const filled = withStringDataFolded({
    ...secret,
    stringData: { token, namespace, ...(!keepsCa && { 'ca.crt': ca }) },
  });
  return withMarks(filled, { annotations: { [ACCOUNT_UID]: uidOf(account) } });
}
