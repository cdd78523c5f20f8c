// A real member whose audit log records every deletion, which a watch would not across an outage.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { realMember } from '../../support/real-member.ts';

const KINDS = { deployments: 'Deployment', namespaces: 'Namespace' };
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [
    { level: 'None', namespaces: ['flotilla-agent'] },
    { level: 'Metadata', users: ['admin'], verbs: ['delete', 'deletecollection'] },
  ],
};

/** A request whose end is not in the log may have been carried out just before the server was killed. */
export function deletionsIn(auditLog, member) {
  const events = auditLog.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  const lastStages = new Map(events.map((event) => [event.auditID, event]));
  return [...lastStages.values()]
    .filter(({ responseStatus }) => !(responseStatus?.code >= 400 && responseStatus.code < 500))
    .map(({ objectRef: { resource, namespace, name }, requestReceivedTimestamp }) => ({
      member,
      key: `${KINDS[resource] ?? resource}/${namespace}/${name}`,
      at: Date.parse(requestReceivedTimestamp),
    }));
}

export async function auditedMember({ directory, defer }, name) {
  const [policy, log] = ['audit-policy.json', 'audit.log'].map((file) => join(directory, `${name}-${file}`));
  writeFileSync(policy, JSON.stringify(AUDIT_POLICY));
  const member = await realMember(defer, { 'audit-policy-file': policy, 'audit-log-path': log });
  return Object.assign(member, { name, deletions: () => deletionsIn(readFileSync(log, 'utf8'), name) });
}
