// Which step of a rotation is next, and what it has to wait for.
import type { Replies } from '@flotilla/api';
import { counted, phaseOf, type Rotation, type RotationPhase } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';

export const SUBJECTS = ['ca', 'encryption-key'] as const;
export type Subject = (typeof SUBJECTS)[number];
export type Step = 'start' | 'switch' | 'finish';

export const NEXT_STEP: Record<RotationPhase, Step> = { Idle: 'start', Started: 'switch', Switched: 'finish' };
export const PHASE_AFTER: Record<Step, RotationPhase> = { start: 'Started', switch: 'Switched', finish: 'Idle' };

const MAX_NAMES_SHOWN = 5;

type Facts = Replies['rotation'];

export interface Obstacle {
  /** One word, for programs. */
  readonly reason: string;
  readonly message: string;
}

/** What the command knows by itself. */
export interface Local {
  readonly path: string;
  readonly ids: Rotation<string>;
  /** The ids of the authorities in its kubeconfig. */
  readonly trusted: readonly string[];
  /** A previous authority counts as in use if someone has used it within this time. */
  readonly unusedForMs: number;
}

interface Some {
  readonly total: number;
  readonly names: readonly string[];
}

function about(reason: string, { total, names }: Some, describe: (names: string) => string): Obstacle[] {
  const shown =
    names.slice(0, MAX_NAMES_SHOWN).join(', ') +
    (total > MAX_NAMES_SHOWN ? ` and ${total - MAX_NAMES_SHOWN} more` : '');
  return total > 0 ? [{ reason, message: describe(shown) }] : [];
}

function replicaObstacles(subject: Subject, { path, ids }: Local, facts: Facts): Obstacle[] {
  const field = subject === 'ca' ? 'authorities' : 'encryptionKeys';
  const isAsInFile = (held?: Rotation<string>) =>
    held?.current === ids.current && held.next === ids.next && jsonEqual(held.previous, ids.previous);
  const instances = (replicas: Facts['replicas']) => {
    const names = [...new Set(replicas.map(({ instance }) => instance))];
    return { total: names.length, names };
  };
  if (!facts[field]) return [{ reason: 'InMemory', message: 'The store is in memory, and is not encrypted.' }];
  const [silent, behind] = [
    facts.replicas.filter((one) => !one[field]),
    facts.replicas.filter((one) => one[field] && !isAsInFile(one[field])),
  ];
  const found = [
    ...about('ReplicasOutdated', instances(silent), (names) => `Upgrade the replicas ${names}, which cannot rotate.`),
    ...about(
      'ReplicasDiffer',
      instances(behind),
      (names) => `The replicas ${names} do not have ${path} as it is now. If they mount a Secret, update it.`,
    ),
  ];
  // A restart of Redis ends every lease for a moment.
  const isKnown = facts.replicas.some(({ service }) => service === 'api') && isAsInFile(facts[field]);
  return found.length > 0 || isKnown
    ? found
    : [{ reason: 'ReplicasUnknown', message: 'Not all replicas have reported.' }];
}

function authorityObstacles({ ids, trusted, unusedForMs }: Local, { authorities, replicas, time }: Facts): Obstacle[] {
  const uses = replicas.flatMap(({ lastUseOfPrevious }) => lastUseOfPrevious ?? []);
  const [last] = uses.sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  const isLockedOut = !trusted.includes(ids.current) && ids.previous.some((id) => trusted.includes(id));
  return [
    ...about(
      'AgentsNotRenewed',
      authorities.agents,
      (names) => `The agents of ${names} have no certificate of the new authority yet. Each gets one when it connects.`,
    ),
    ...about(
      'JoinTokensOutdated',
      authorities.joinTokens,
      (names) => `The bootstrap files of the join tokens ${names} lack the new authority. Use them, or revoke them.`,
    ),
    ...about(
      'TokenSecretsOutdated',
      authorities.tokenSecrets,
      (names) => `The Secrets ${names} hold tokens of the old authority. Replace any that is immutable.`,
    ),
    last && Date.parse(time) - Date.parse(last.time) < unusedForMs
      ? {
          reason: 'OldCredentialInUse',
          message: `"${last.user}" used a client certificate or a token of the old authority at ${last.time}.`,
        }
      : [],
    isLockedOut
      ? { reason: 'KubeconfigOutdated', message: 'This kubeconfig lacks the new authority. Put ca.crt in it.' }
      : [],
  ].flat();
}

function keyObstacles({
  encryptionKeys: { leftovers = 0 } = {},
}: {
  encryptionKeys?: { leftovers?: number };
}): Obstacle[] {
  const message = `The api has yet to encrypt ${counted(leftovers, 'object')} with the new key.`;
  return leftovers > 0 ? [{ reason: 'ObjectsNotReencrypted', message }] : [];
}

/** To the next step. Every step needs all the replicas to have taken the last, and dropping needs the old one unused. */
export function obstaclesTo(subject: Subject, local: Local, facts: Facts): Obstacle[] {
  const ofReplicas = replicaObstacles(subject, local, facts);
  if (ofReplicas.length > 0 || phaseOf(local.ids) !== 'Switched') return ofReplicas;
  return subject === 'ca' ? authorityObstacles(local, facts) : keyObstacles(facts);
}
