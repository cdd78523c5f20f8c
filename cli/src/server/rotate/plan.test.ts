import { expect, test } from 'vitest';
import { obstaclesTo } from './plan.ts';

const [started, switched] = [
  { current: 'old', next: 'new', previous: [] },
  { current: 'new', previous: ['old'] },
];
const [none, one] = [
  { total: 0, names: [] },
  { total: 1, names: ['a'] },
];
const replica = (ids, more) => ({ service: 'api', instance: 'a/1', authorities: ids, encryptionKeys: ids, ...more });
const usedAt = (time) => replica(switched, { lastUseOfPrevious: { user: 'ann', time } });

function reasons(subject, { ids = switched, trusted = ['new'], replicas = [replica(ids)], leftovers = 0, ...more }) {
  const facts = {
    replicas,
    time: '2026-01-01T12:00:00Z',
    authorities: { ...ids, agents: none, joinTokens: none, tokenSecrets: none, ...more },
    encryptionKeys: { ...ids, leftovers },
  };
  return obstaclesTo(subject, { path: 'file', ids, trusted, unusedForMs: 3_600_000 }, facts).map(
    ({ reason }) => reason,
  );
}

test.each([
  ['ca', {}, []],
  ['ca', { ids: started, agents: one, trusted: ['old'] }, []],
  ['ca', { replicas: [replica(switched), replica(started)] }, ['ReplicasDiffer']],
  ['ca', { replicas: [replica(switched), replica(undefined)] }, ['ReplicasOutdated']],
  ['ca', { replicas: [] }, ['ReplicasUnknown']],
  ['ca', { agents: one, joinTokens: one }, ['AgentsNotRenewed', 'JoinTokensOutdated']],
  ['ca', { tokenSecrets: one }, ['TokenSecretsOutdated']],
  ['ca', { replicas: [usedAt('2026-01-01T10:00:00Z'), usedAt('2026-01-01T11:30:00Z')] }, ['OldCredentialInUse']],
  ['ca', { replicas: [usedAt('2026-01-01T10:59:00Z')] }, []],
  ['ca', { trusted: ['old'] }, ['KubeconfigOutdated']],
  ['ca', { trusted: ['of --tls-cert'] }, []],
  ['encryption-key', { agents: one }, []],
  ['encryption-key', { leftovers: 1 }, ['ObjectsNotReencrypted']],
  ['encryption-key', { ids: started, replicas: [replica({ current: 'old', previous: [] })] }, ['ReplicasDiffer']],
])('%s with %j waits for %j', (subject, state, expected) => expect(reasons(subject, state)).toEqual(expected));
