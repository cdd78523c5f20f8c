import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { credentials, loadPackageDefinition, Metadata, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const protos = fileURLToPath(new URL('../../proto', import.meta.url));
const files = readdirSync(`${protos}/flotilla/v1`).map((name) => `flotilla/v1/${name}`);
const services = loadPackageDefinition(
  loadSync(files, { includeDirs: [protos], longs: Number, enums: String, arrays: true }),
).flotilla.v1;

/** A client made from proto/ as a user would make one. A failed call rejects with `CODE: details`. */
export function grpcClient(service, port, { ca, token }) {
  const options = { 'grpc.max_reconnect_backoff_ms': 200, 'grpc.initial_reconnect_backoff_ms': 50 };
  const client = new services[service](`localhost:${port}`, credentials.createSsl(Buffer.from(ca)), options);
  const metadata = new Metadata();
  if (token) metadata.set('authorization', `Bearer ${token}`);
  return {
    call: (method, request) =>
      new Promise((resolve, reject) => {
        client[method](request, metadata, (error, response) =>
          error ? reject(new Error(`${status[error.code]}: ${error.details}`)) : resolve(response),
        );
      }),
  };
}

export const sharesIn = ({ targetClusters }) =>
  Object.fromEntries(targetClusters.map(({ name, replicas }) => [name, replicas]));
