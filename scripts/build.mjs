// Bundles the `flotilla` command, with all that it needs, into dist/.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { generateRpc } from './generate-rpc.mjs';
import { root } from './run.mjs';

const dist = join(root, 'dist');

/**
 * gRPC's reflection and health packages read their .proto files at run time, relative to `__dirname`.
 * @type {import('esbuild').Plugin}
 */
const carryProtoFiles = {
  name: 'carry-proto-files',
  setup(bundler) {
    const filter = /^(.*\/node_modules\/(@grpc\/reflection|grpc-health-check))\/(build\/.*\.js)$/;
    bundler.onLoad({ filter }, ({ path }) => {
      const [, home = '', name = '', file = ''] = filter.exec(path) ?? [];
      const protos = name === '@grpc/reflection' ? 'build/proto' : 'proto';
      cpSync(join(home, protos), join(dist, name, protos), { recursive: true });
      const directory = JSON.stringify(`/${join(name, dirname(file))}`);
      return { contents: readFileSync(path, 'utf8').replaceAll('__dirname', `(__dirname + ${directory})`) };
    });
  },
};

generateRpc();
rmSync(dist, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { flotilla: 'cli/src/main.ts', 'lua-worker': 'libs/lua/src/worker.ts' },
  outdir: dist,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  loader: { '.lua': 'text', '.yaml': 'text' },
  plugins: [carryProtoFiles],
  logLevel: 'warning',
  banner: {
    // The CommonJS packages in the bundle expect these.
    js: `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __dirname = import.meta.dirname, __filename = import.meta.filename;`,
  },
});
cpSync(join(root, 'libs/lua/node_modules/wasmoon-lua5.1/dist/liblua5.1.wasm'), join(dist, 'liblua5.1.wasm'));

await build({
  absWorkingDir: root,
  entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((file) => `console/src/${file}`),
  outdir: join(dist, 'console'),
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2023',
  loader: { '.html': 'copy', '.svg': 'copy' },
  logLevel: 'warning',
});
