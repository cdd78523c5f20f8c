// Submits a binding, scales it, and deletes it. See README.md beside this file.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, credentials, Metadata } from '@grpc/grpc-js';
import { loadSync, type ServiceDefinition } from '@grpc/proto-loader';
import { parse } from 'yaml';

interface Kubeconfig {
  clusters: [{ cluster: { 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

interface ScheduleResponse {
  targetClusters: { name: string; replicas: number }[];
  observedGeneration: number;
  reason: string;
}

const [schedulerAddress = 'localhost:5444', bindingAddress = schedulerAddress] = process.argv.slice(2);

// The kubeconfig has all that gRPC needs. INIT_CWD is where `npm start` was typed.
const kubeconfigPath = resolve(process.env.INIT_CWD ?? '.', process.env.KUBECONFIG ?? '.flotilla/kubeconfig');
const { clusters, users } = parse(readFileSync(kubeconfigPath, 'utf8')) as Kubeconfig;
const tls = credentials.createSsl(Buffer.from(clusters[0].cluster['certificate-authority-data'], 'base64'));
const metadata = new Metadata();
metadata.set('authorization', `Bearer ${users[0].user.token}`);

const protos = loadSync(['flotilla/v1/scheduler.proto', 'flotilla/v1/binding.proto'], {
  includeDirs: [fileURLToPath(new URL('../../proto', import.meta.url))],
  longs: Number,
  defaults: true,
});

function call<Response>(address: string, service: string, name: string, request: object): Promise<Response> {
  const method = (protos[`flotilla.v1.${service}`] as ServiceDefinition)[name];
  if (!method) throw new Error(`${service} has no method ${name}`);
  const { path, requestSerialize, responseDeserialize } = method;
  const client = new Client(address, tls);
  const options = { deadline: Date.now() + 15_000 };
  return new Promise((succeed, fail) => {
    client.makeUnaryRequest(path, requestSerialize, responseDeserialize, request, metadata, options, (error, reply) => {
      client.close();
      if (error) fail(error);
      else succeed(reply as Response);
    });
  });
}

const name = { namespace: 'default', name: 'report-deployment' };

for (const replicas of [9, 9, 18]) {
  const spec = {
    resource: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'report' },
    replicas,
    replicaRequirements: { resourceRequest: { cpu: '1' } },
    placement: { replicaScheduling: { weightPreference: { dynamicWeight: 'AvailableReplicas' } } },
  };
  const binding = { metadata: name, spec };
  const { reason, observedGeneration, targetClusters } = await call<ScheduleResponse>(
    schedulerAddress,
    'Scheduler',
    'Schedule',
    { binding },
  );
  const shares = targetClusters.map((target) => `${target.name}=${target.replicas}`).join(' ');
  console.log(`${replicas} replicas: ${reason} at generation ${observedGeneration}: ${shares}`);
}

await call(bindingAddress, 'Binding', 'Delete', name);
console.log('deleted');
