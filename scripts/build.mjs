// Bundles the `flotilla` command, with all that it needs, into dist/.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundle } from './bundle.mjs';
import { generateRpc } from './generate-rpc.mjs';
import { root } from './run.mjs';

const dist = join(root, 'dist');

generateRpc();
rmSync(dist, { recursive: true, force: true });
await bundle(
  {
    flotilla: 'cli/src/main.ts',
    'plan-worker': 'cli/src/commands/plan/worker.ts',
    'lua-worker': 'libs/lua/src/worker.ts',
  },
  dist,
);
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
