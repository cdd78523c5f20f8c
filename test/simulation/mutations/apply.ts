import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const pathOf = (file) => fileURLToPath(new URL(`../../../${file}`, import.meta.url));

/** The source of the mutation's file, with the mutation. */
export function mutatedSource({ name, file, text, replacement }) {
  const parts = readFileSync(pathOf(file), 'utf8').split(text);
  if (parts.length === 2) return parts.join(replacement);
  throw new Error(
    `"${name}": ${file} has ${JSON.stringify(text)} ${parts.length - 1} times. Update mutations/list.ts.`,
  );
}

/** An esbuild plugin that puts the mutation in the bundle, and leaves the file as it is. */
export function mutating(mutation) {
  const [target, contents] = [pathOf(mutation.file), mutatedSource(mutation)];
  return {
    name: 'mutation',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => (path === target ? { contents, loader: 'ts' } : undefined)),
  };
}
