// Where the JavaScript thread of `flotilla up` spent its time, by package.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { COMMAND } from '../support/flotilla.ts';

/** In per cent. */
const SMALLEST_SHOWN = 2;

/** The package that each line of a bundled file came from. The bundler heads each source's code with its path. */
function packagesByLine(file) {
  let current;
  return readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => {
      const [, theirs, ours] =
        /^\/\/ (?:\S*node_modules\/((?:@[^/]+\/)?[^/]+)|((?:libs|services)\/[^/]+|cli))\//.exec(line) ?? [];
      return (current = theirs ?? ours ?? current);
    });
}

const packagesByUrl = (directory) =>
  new Map(
    readdirSync(directory)
      .filter((name) => name.endsWith('.mjs'))
      .map((name) => join(directory, name))
      .map((file) => [pathToFileURL(file).href, packagesByLine(file)]),
  );

/** Node's own code counts for the package that called it, and so do the small helpers of libs/base, kube and kinds. */
function samplesByPart({ nodes, samples }, packages) {
  const [byId, parts, counts] = [new Map(nodes.map((node) => [node.id, node])), new Map(), new Map()];
  for (const stack = [[nodes[0], 'Node itself']]; stack.length > 0;) {
    const [{ id, callFrame, children = [] }, callers] = stack.pop();
    const own = packages.get(callFrame.url)?.[callFrame.lineNumber];
    const special = { '(idle)': 'idle', '(garbage collector)': 'garbage collection' }[callFrame.functionName];
    parts.set(
      id,
      typeof special === 'string' ? special : own && !/^libs\/(base|kube|kinds)$/.test(own) ? own : callers,
    );
    for (const child of children) stack.push([byId.get(child), parts.get(id)]);
  }
  for (const id of samples) counts.set(parts.get(id), (counts.get(parts.get(id)) ?? 0) + 1);
  counts.delete('idle');
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** One set of figures for each life of the process, from start to stop. */
export function recordProfiles({ profile, record }) {
  const files = readdirSync(profile).filter((name) => /\.0\.\d+\.cpuprofile$/.test(name));
  const packages = packagesByUrl(dirname(COMMAND));
  for (const [index, file] of files.sort().entries()) {
    const counts = samplesByPart(JSON.parse(readFileSync(join(profile, file), 'utf8')), packages);
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    for (const [part, count] of counts) {
      const share = (100 * count) / total;
      if (share >= SMALLEST_SHOWN) record(`Profile${index > 0 ? ', after the restart' : ''}: ${part}`, share, '%');
    }
  }
}
