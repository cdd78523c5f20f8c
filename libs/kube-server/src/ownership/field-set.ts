// Sets of fields, and their form in `metadata.managedFields`.
import { FlotillaError } from '@flotilla/base';
import { compareText, isObject, type JsonObject, parseJson, stringifyJson } from '@flotilla/base/json';

/** Its steps (`f:name`, `k:{"key":1}`, `v:"value"`), each as a JSON string and ended by a newline. */
export type FieldPath = string;
export type FieldSet = ReadonlySet<FieldPath>;

export const ROOT: FieldPath = '';

// A path repeats those of all that holds it, so a long key above many fields takes far more room here than in JSON.
const MAX_PARENT_LENGTH = 8 << 10;
const MAX_TOTAL_LENGTH = 64 << 20;

export function below(path: FieldPath, step: string): FieldPath {
  if (path.length <= MAX_PARENT_LENGTH) return `${path}${JSON.stringify(step)}\n`;
  throw new FlotillaError('RequestEntityTooLarge', 'the keys that lead to a field add up to more than 8 KiB');
}

/** Passes paths through, until there have been too many. */
export function pathCounter(): (path: FieldPath) => FieldPath {
  let length = 0;
  return (path) => {
    length += path.length;
    if (length <= MAX_TOTAL_LENGTH) return path;
    throw new FlotillaError('RequestEntityTooLarge', "the paths of the object's fields add up to more than 64 MiB");
  };
}

export const pathTo = (...names: readonly string[]): FieldPath =>
  names.reduce((path, name) => below(path, `f:${name}`), ROOT);

const stepsOf = (path: FieldPath): string[] => JSON.parse(`[${path.slice(0, -1).replaceAll('\n', ',')}]`) as string[];

/** The paths, and everything that holds one of them. */
export function withAncestors(paths: Iterable<FieldPath>): FieldSet {
  const all = new Set<FieldPath>();
  for (let path of paths) {
    for (; path !== ROOT && !all.has(path); path = path.slice(0, path.lastIndexOf('\n', path.length - 2) + 1)) {
      all.add(path);
    }
  }
  return all;
}

export function fromFieldsV1(tree: unknown, counted = pathCounter()): Set<FieldPath> {
  const paths = new Set<FieldPath>();
  function visit(node: unknown, path: FieldPath): void {
    const entries = isObject(node) ? Object.entries(node) : [];
    if (path !== ROOT && (entries.length === 0 || entries.some(([step]) => step === '.'))) paths.add(counted(path));
    for (const [step, child] of entries) if (step !== '.') visit(child, below(path, step));
  }
  visit(tree, ROOT);
  return paths;
}

export function toFieldsV1(paths: FieldSet): JsonObject {
  interface Node {
    isMember?: boolean;
    readonly children: Map<string, Node>;
  }
  const root: Node = { children: new Map() };
  for (const path of [...paths].sort(compareText)) {
    const leaf = stepsOf(path).reduce((node, step) => {
      const child = node.children.get(step) ?? { children: new Map<string, Node>() };
      node.children.set(step, child);
      return child;
    }, root);
    leaf.isMember = true;
  }
  const treeOf = ({ isMember, children }: Node): JsonObject => ({
    ...(isMember && children.size > 0 && { '.': {} }),
    ...Object.fromEntries([...children].map(([step, child]) => [step, treeOf(child)])),
  });
  return treeOf(root);
}

/** As kubectl shows it: `.spec.containers[name="app"].image`. */
export const describePath = (path: FieldPath): string =>
  stepsOf(path)
    .map((step) => {
      const [type, text] = [step.slice(0, 2), step.slice(2)];
      if (type !== 'k:') return type === 'f:' ? `.${text}` : `[=${text}]`;
      return `[${Object.entries(parseJson(text) as JsonObject)
        .map(([key, value]) => `${key}=${stringifyJson(value)}`)
        .join(',')}]`;
    })
    .join('');
