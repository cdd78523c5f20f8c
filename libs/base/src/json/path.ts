// The JSONPath of printer columns and of kubectl: `.a.b`, `a\.b`, `['a']`, `[0]`, `[-1]`, `[*]` and `[?(@.a=="b")]`.
import { stringifyJson } from './codec.ts';
import { isList, isObject, own } from './values.ts';

type Step = (value: unknown) => readonly unknown[];

/** Each step is taken on each object that is shown. */
const MAX_LENGTH = 1024;

const QUOTED = String.raw`'[^']*'|"[^"]*"`;
const STEP = new RegExp(
  String.raw`\.((?:\\.|[^.[\\])+)|\[\s*(?:(${QUOTED})|(-?\d+)|\*|\?\(\s*@([^=!<>\s)]*)\s*(?:(==|!=)\s*(${QUOTED}|[^\s)]+)\s*)?\))\s*\]`,
  'gy',
);

const unquoted = (text: string) => text.replace(/^(['"])(.*)\1$/s, '$2');
const asText = (value: unknown) => (typeof value === 'string' ? value : stringifyJson(value));
const children: Step = (value) => (isList(value) ? value : isObject(value) ? Object.values(value) : []);
const field =
  (name: string): Step =>
  (value) => [isObject(value) ? own(value, name) : undefined];

function filter(path: string, operator: string | undefined, literal = ''): Step | undefined {
  const read = compileJsonPath(path);
  const passes = (item: unknown) =>
    read?.(item).some((found) => !operator || (asText(found) === unquoted(literal)) === (operator === '=='));
  return read && ((value) => children(value).filter(passes));
}

function stepOf([, name, quoted, index, path, operator, literal]: RegExpMatchArray): Step | undefined {
  if (name !== undefined) return name === '*' ? children : field(name.replace(/\\(.)/g, '$1'));
  if (quoted !== undefined) return field(unquoted(quoted));
  if (index !== undefined) return (value) => [isList(value) ? value.at(Number(index)) : undefined];
  return path === undefined ? children : filter(path, operator, literal);
}

/** A function that finds the path's values, or nothing if the path cannot be read. */
export function compileJsonPath(written: string): ((root: unknown) => unknown[]) | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const path = (/^\{(.*)\}$/s.exec(written.trim())?.[1]?.trim() ?? written).replace(/^\$/, '');
  const matches = [...path.matchAll(STEP)];
  const steps = matches.flatMap((match) => stepOf(match) ?? []);
  if (steps.length < matches.length || matches.map(([text]) => text).join('') !== path) return undefined;
  return (root) =>
    steps.reduce<unknown[]>(
      (values, step) => values.flatMap(step).filter((value) => value !== undefined && value !== null),
      [root],
    );
}

/** Text with paths in braces, or one bare path. What it makes is nothing if a path finds nothing. */
export function compileJsonTemplate(written: string): ((root: unknown) => string | undefined) | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const parts = (/^[.$]/.test(written) ? `{${written}}` : written).split(/(\{[^{}]*\})/);
  const readers = parts.map((part, index) => (index % 2 === 0 ? () => [part] : compileJsonPath(part)));
  if (parts.length === 1 || readers.includes(undefined)) return undefined;
  return (root) => {
    const found = readers.map((read) => read?.(root) ?? []);
    if (found.some(({ length }) => length === 0)) return undefined;
    return found.map((values) => values.map(asText).join(' ')).join('');
  };
}
