// Bundles TypeScript, with all that it needs, for Node to run.
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { root } from './run.mjs';

/**
 * gRPC's reflection and health packages read their .proto files at run time, relative to `__dirname`.
 * @type {(outdir: string) => import('esbuild').Plugin}
 */
const carryProtoFiles = (outdir) => ({
  name: 'carry-proto-files',
  setup(bundler) {
    const filter = /^(.*\/node_modules\/(@grpc\/reflection|grpc-health-check))\/(build\/.*\.js)$/;
    bundler.onLoad({ filter }, ({ path }) => {
      const [, home = '', name = '', file = ''] = filter.exec(path) ?? [];
      const protos = name === '@grpc/reflection' ? 'build/proto' : 'proto';
      cpSync(join(home, protos), join(outdir, name, protos), { recursive: true });
      const directory = JSON.stringify(`/${join(name, dirname(file))}`);
      return { contents: readFileSync(path, 'utf8').replaceAll('__dirname', `(__dirname + ${directory})`) };
    });
  },
});

/** @type {(entryPoints: Record<string, string>, outdir: string, plugins?: import('esbuild').Plugin[]) => Promise<void>} */
export async function bundle(entryPoints, outdir, plugins = []) {
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    splitting: true,
    loader: { '.lua': 'text', '.yaml': 'text' },
    plugins: [carryProtoFiles(outdir), ...plugins],
    logLevel: 'warning',
    banner: {
      // The CommonJS packages in the bundle expect these.
      js: `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __dirname = import.meta.dirname, __filename = import.meta.filename;`,
    },
  });
}
