import { join } from 'node:path';
import { requestToken } from '@flotilla/kube-client';
import { expect } from 'vitest';
import { flotilla } from '../support/flotilla.ts';

const RBAC = 'rbac.authorization.k8s.io';

/** `flotilla doctor -o json`. `troubles` has each finding that is not Passed, as its check, state and reason. */
export async function doctor({ dataDir, kubeconfig = join(dataDir, 'kubeconfig') }, nodeFlags = []) {
  const command = flotilla(['doctor', '-o', 'json', '--kubeconfig', kubeconfig], {}, nodeFlags);
  const exitCode = await command.exit;
  return { exitCode, ...findingsIn(JSON.parse(command.output())) };
}

function findingsIn({ checks }) {
  const findings = checks
    .flatMap(({ name, findings }) => findings.map((one) => ({ check: name, ...one })))
    .filter(({ state }) => state !== 'Passed');
  return {
    troubles: findings.map(({ check, state, reason }) => `${check} ${state} ${reason}`),
    messages: findings.map(({ message }) => message),
  };
}

/** What the api itself finds, which is quicker to ask than to run the command. */
export const expectFound = ({ control }, part = 'troubles') =>
  expect.poll(async () => findingsIn(await control.call('GET', '/admin/v1/doctor'))[part], { interval: 100 });

/** The member's endpoint, with the token of an account that has only these rules. */
export async function limitedTo(member, rules) {
  const account = { namespace: 'default', name: 'limited' };
  const [apiVersion, metadata] = [`${RBAC}/v1`, { name: account.name }];
  const role = { apiVersion, kind: 'ClusterRole', metadata, rules };
  await member.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: account }, role, {
    apiVersion,
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', ...metadata },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  });
  const token = await requestToken((path, body) => member.call('POST', path, body), account, 3_600_000);
  return { server: member.server, ca: member.ca, token, role };
}

export const rule = (verbs, resources = ['*']) => ({ apiGroups: ['*'], resources, verbs });
