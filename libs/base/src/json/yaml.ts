// YAML as kubectl reads it: version 1.1, so that `yes` is true and `0644` is octal, but with dates left as text.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type ScalarTag,
  stringify,
  type Tags,
  visit,
} from 'yaml';
import { FlotillaError, messageOf } from '../errors.ts';
import { checkJsonLimits } from './codec.ts';
import { expandAliases } from './yaml-aliases.ts';
import { composeYaml } from './yaml-syntax.ts';

export interface YamlDocument {
  readonly value: unknown;
  /** `FILE:LINE` of a field such as `spec.ports[0].name`, or of as much of it as there is. */
  readonly placeOf: (field?: string) => string;
}

const numberTag = (type: string, test: RegExp): ScalarTag => ({
  tag: `tag:yaml.org,2002:${type}`,
  default: true,
  test,
  resolve: (text) => Number(text.replaceAll('_', '')),
});

/** 1.1's own floats take in `.` and `1.2.3`, and its times `12:30`. JSON has no sets and no ordered maps. */
const asKubernetesHasThem = (tags: Tags): Tags => [
  ...tags.filter(
    (tag) => typeof tag === 'object' && tag.format !== 'TIME' && !/:(timestamp|float|set|omap|pairs)$/.test(tag.tag),
  ),
  numberTag('int', /^0o[0-7]+$/),
  numberTag('float', /^[-+]?(\.\d+|\d[\d_]*(\.\d*)?)([eE][-+]?\d+)?$/),
];

const OPTIONS = { version: '1.1', customTags: asKubernetesHasThem, intAsBigInt: true, uniqueKeys: false } as const;

function valueOf(document: Document): unknown {
  visit(document, {
    Scalar(_, scalar) {
      const { value } = scalar;
      if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) scalar.value = Number(value);
      if (value instanceof Uint8Array) scalar.value = Buffer.from(value).toString();
    },
  });
  const value = expandAliases(document);
  checkJsonLimits(value);
  return value;
}

function offsetOf(node: unknown, steps: readonly string[], offset: number): number {
  const [step, ...rest] = steps;
  const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
  const item: unknown = isSeq(node) ? node.items[Number(step)] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) ? offsetOf(pair ? pair.value : item, rest, start.range?.[0] ?? offset) : offset;
}

/** Puts a document marker between one JSON object and the next. */
const separated = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|\}[ \t]*(\n\s*)?(?=\{)/gs, (match, gap: string | undefined) =>
    match.startsWith('"') ? match : `}${gap?.replace(/[^\n]/g, '') ?? '\n'}--- `,
  );

/** The first fault, and where it is. It quotes nothing, since the text may be secret. */
function faultIn(document: Document): { offset: number; message: string } | undefined {
  const [error] = document.errors;
  if (error) return { offset: error.pos[0], message: error.message.replace(/: .*$/s, '') };
  const anchors = new Set<string>();
  let offset: number | undefined;
  visit(document, {
    Node(_, node) {
      if (isAlias(node) && !anchors.has(node.source)) offset ??= node.range?.[0];
      if (node.anchor) anchors.add(node.anchor);
    },
  });
  return offset === undefined
    ? undefined
    : { offset, message: 'an alias has no anchor; text that starts with * needs quotes' };
}

/** The documents that are not empty. JSON is YAML too, and so is one JSON object after another. */
export function parseYamlDocuments(file: string, saved: string): YamlDocument[] {
  // Files that were joined each bring their byte-order mark along.
  const lines = saved.replace(/\r\n?/g, '\n').replace(/(?<=^|\})\uFEFF/gm, '');
  const text = lines.startsWith('{') ? separated(lines) : lines;
  const lineCounter = new LineCounter();
  const placeAt = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;

  return composeYaml(text, { ...OPTIONS, lineCounter }).flatMap((document) => {
    const { contents } = document;
    const fault = faultIn(document);
    if (fault) throw new FlotillaError('BadRequest', `${placeAt(fault.offset)}: ${fault.message}`);
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    const placeOf = (field = '') => placeAt(offsetOf(contents, field.split(/[.[\]]+/), contents.range[0]));
    try {
      return { value: valueOf(document), placeOf };
    } catch (cause) {
      throw new FlotillaError('BadRequest', `${placeOf()}: ${messageOf(cause)}`, { cause });
    }
  });
}

/** As kubectl prints it: keys sorted, and the dashes of a list not indented. */
export const formatYaml = (value: unknown): string =>
  stringify(value ?? null, {
    version: '1.1',
    compat: 'core',
    sortMapEntries: true,
    indentSeq: false,
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
