import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { credentials, loadPackageDefinition, Metadata, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const protos = fileURLToPath(new URL('../../proto', import.meta.url));
const files = readdirSync(`${protos}/flotilla/v1`).map((name) => `flotilla/v1/${name}`);
const services = loadPackageDefinition(
  loadSync(files, { includeDirs: [protos], longs: Number, enums: String, arrays: true }),
).flotilla.v1;

const describe = (error) => new Error(`${status[error.code]}: ${error.details}`);

/** A client made from proto/ as a user would make one, for a local port or for `HOST:PORT`. A failed call rejects with `CODE: details`. */
export function grpcClient(service, port, { ca, token, clientCertificate: pair }, headers = {}) {
  // A connection of its own, so that it does not inherit the backoff of an earlier client.
  const options = { 'grpc.use_local_subchannel_pool': 1, 'grpc.ssl_target_name_override': 'localhost' };
  const client = new services[service](
    String(port).includes(':') ? port : `localhost:${port}`,
    credentials.createSsl(...[ca, pair?.key, pair?.cert].map((pem) => pem && Buffer.from(pem))),
    options,
  );
  const metadata = Metadata.fromHttp2Headers({ ...headers, ...(token && { authorization: `Bearer ${token}` }) });
  return {
    call: (method, request, callOptions = {}) =>
      new Promise((resolve, reject) => {
        client[method](request, metadata, callOptions, (error, response) =>
          error ? reject(describe(error)) : resolve(response),
        );
      }),
    /** Starts a streaming call. What arrives collects in `received`, and `ended` resolves to `CODE: details`. */
    open(method, ...args) {
      const stream = client[method](...args, metadata);
      const received = [];
      stream.on('data', (message) => received.push(message));
      const ended = new Promise((resolve) =>
        stream.on('error', (error) => resolve(describe(error).message)).on('end', () => resolve('OK')),
      );
      return { stream, received, ended };
    },
  };
}

export const sharesIn = ({ targetClusters }) =>
  Object.fromEntries(targetClusters.map(({ name, replicas }) => [name, replicas]));

/** A response without its verdicts, whose room changes as replicas go into flight and arrive. */
export const outcomeIn = ({ verdicts, ...outcome }) => outcome;
