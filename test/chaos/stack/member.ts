// A real member whose audit log records what it was sent, which a watch would not across an outage.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { realMember } from '../../support/real-member.ts';
import { NAMESPACE, RELEASE_NAMESPACE } from '../load/kinds.ts';

const KINDS = { deployments: 'Deployment', namespaces: 'Namespace' };
const DELETES = ['delete', 'deletecollection'];
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [
    { level: 'Metadata', users: ['admin'], verbs: DELETES, namespaces: [NAMESPACE, RELEASE_NAMESPACE] },
    { level: 'Metadata', users: ['admin'], verbs: DELETES, resources: [{ resources: ['namespaces'] }] },
    {
      level: 'RequestResponse',
      verbs: ['create', 'update', 'patch'],
      namespaces: [RELEASE_NAMESPACE],
      resources: [{ group: 'apps', resources: ['deployments'] }],
    },
  ],
};

/** The last stage of each request. */
function requestsIn(auditLog) {
  const events = auditLog.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  return [...new Map(events.map((event) => [event.auditID, event])).values()];
}

/** A request whose end is not in the log may have been carried out just before the server was killed. */
export const deletionsIn = (auditLog, member) =>
  requestsIn(auditLog)
    .filter(({ verb, responseStatus: status }) => DELETES.includes(verb) && !(status?.code >= 400 && status.code < 500))
    .map(({ objectRef: { resource, namespace, name }, requestReceivedTimestamp }) => ({
      member,
      key: `${KINDS[resource] ?? resource}/${namespace}/${name}`,
      at: Date.parse(requestReceivedTimestamp),
    }));

const arrivalsIn = (auditLog, member) =>
  requestsIn(auditLog)
    .filter(({ responseObject }) => responseObject?.kind === 'Deployment')
    .map(({ responseObject: { spec }, requestReceivedTimestamp }) => ({
      member,
      image: spec.template.spec.containers[0].image,
      at: Date.parse(requestReceivedTimestamp),
    }));

export async function auditedMember({ directory, defer }, host) {
  const { name } = host;
  const [policy, log] = ['audit-policy.json', 'audit.log'].map((file) => join(directory, `${name}-${file}`));
  writeFileSync(policy, JSON.stringify(AUDIT_POLICY));
  const member = await realMember(defer, { 'audit-policy-file': policy, 'audit-log-path': log }, host);
  return Object.assign(member, {
    name,
    host,
    powerOff: host.powerOff,
    powerOn: () => host.powerOn().then(member.boot),
    deletions: () => deletionsIn(readFileSync(log, 'utf8'), name),
    arrivals: () => arrivalsIn(readFileSync(log, 'utf8'), name),
  });
}
