// Compiles proto/ into the types and definitions that libs/rpc imports.
import { execFileSync } from 'node:child_process';
import { readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import protobuf from 'protobufjs';
import { root } from './run.mjs';

/** @type {(name: string, ...args: string[]) => Buffer} */
const tool = (name, ...args) => execFileSync(join(root, 'node_modules/.bin', name), args, { cwd: root });

/**
 * Each file's descriptor, in base64. Reflection serves buf's, because grpcurl rejects the maps in those of protobufjs.
 * @param {string} directory
 */
function descriptorsIn(directory) {
  const set = protobuf.Reader.create(tool('buf', 'build', directory, '--as-file-descriptor-set', '--output', '-'));
  const descriptors = [];
  while (set.pos < set.len) descriptors.push(Buffer.from(set.skip().bytes()).toString('base64'));
  return descriptors;
}

export function generateRpc() {
  const target = join(root, 'libs/rpc/src/generated');
  const files = readdirSync(join(root, 'proto/flotilla/v1')).map((name) => `flotilla/v1/${name}`);
  rmSync(target, { recursive: true, force: true });
  tool('proto-loader-gen-types', '--longs=Number', '--enums=String', '-I', 'proto', '-O', target, '--', ...files);

  const messages = new protobuf.Root();
  messages.resolvePath = (_importer, file) => join(root, 'proto', file);
  // As they are decoded, with no defaults filled in, they have the shape of Karmada's JSON.
  const names = messages.loadSync(files).lookup('flotilla.v1');
  const types = (names instanceof protobuf.Namespace ? names.nestedArray : []).filter(
    (one) => one instanceof protobuf.Type,
  );
  const exported = types.map(
    ({ name }) => `export type { ${name}__Output as ${name} } from './flotilla/v1/${name}.ts';\n`,
  );
  writeFileSync(join(target, 'messages.ts'), exported.join(''));

  const health = realpathSync(join(root, 'libs/rpc/node_modules/grpc-health-check/proto'));
  const descriptors = ['.', health].flatMap(descriptorsIn);
  writeFileSync(join(target, 'protos.json'), JSON.stringify({ messages, descriptors }));
}
