// Compiles proto/ into the types and definitions that libs/rpc imports.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import protobuf from 'protobufjs';
import { root } from './run.mjs';

/** @type {(name: string, ...args: string[]) => Buffer} */
const tool = (name, ...args) => execFileSync(join(root, 'node_modules/.bin', name), args, { cwd: root });

export function generateRpc() {
  const target = join(root, 'libs/rpc/src/generated');
  const files = readdirSync(join(root, 'proto/flotilla/v1')).map((name) => `flotilla/v1/${name}`);
  rmSync(target, { recursive: true, force: true });
  tool('proto-loader-gen-types', '--longs=Number', '--enums=String', '-I', 'proto', '-O', target, '--', ...files);

  const messages = new protobuf.Root();
  messages.resolvePath = (_importer, file) => join(root, 'proto', file);
  // Reflection serves buf's descriptors, because those that protobufjs derives are not exact enough for grpcurl.
  const descriptors = tool('buf', 'build', '--as-file-descriptor-set', '--output', '-').toString('base64');
  writeFileSync(join(target, 'protos.json'), JSON.stringify({ messages: messages.loadSync(files), descriptors }));
}
