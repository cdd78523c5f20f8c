// Where the JavaScript thread of `flotilla up` spent its time, by package.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND } from '../support/flotilla.ts';

/** In per cent. */
const SMALLEST_SHOWN = 2;

/** The package that each line of the bundle came from. The bundler heads each file's code with its path. */
function packagesByLine() {
  let current;
  return readFileSync(COMMAND, 'utf8')
    .split('\n')
    .map((line) => {
      const [, theirs, ours] =
        /^\/\/ (?:\S*node_modules\/((?:@[^/]+\/)?[^/]+)|((?:libs|services)\/[^/]+|cli))\//.exec(line) ?? [];
      return (current = line.endsWith('/json-codec.ts') ? 'JSON' : (theirs ?? ours ?? current));
    });
}

/** Node's own code counts for the package that called it, and so do the small helpers of libs/base, kube and kinds. */
function samplesByPart({ nodes, samples }, packages) {
  const [byId, parts, counts] = [new Map(nodes.map((node) => [node.id, node])), new Map(), new Map()];
  for (const stack = [[nodes[0], 'Node itself']]; stack.length > 0;) {
    const [{ id, callFrame, children = [] }, callers] = stack.pop();
    const own = callFrame.url.endsWith('/flotilla.mjs') ? packages[callFrame.lineNumber] : undefined;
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
  for (const [index, file] of files.sort().entries()) {
    const counts = samplesByPart(JSON.parse(readFileSync(join(profile, file), 'utf8')), packagesByLine());
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    for (const [part, count] of counts) {
      const share = (100 * count) / total;
      if (share >= SMALLEST_SHOWN) record(`Profile${index > 0 ? ', after the restart' : ''}: ${part}`, share, '%');
    }
  }
}
