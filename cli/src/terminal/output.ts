// How commands print: plain when piped or under NO_COLOR, and as JSON or YAML on request.
import { styleText } from 'node:util';
import { formatJson, formatYaml } from '@flotilla/base/json';
import { type ObjectReference, splitApiVersion } from '@flotilla/kube';

export interface OutputOptions {
  readonly output?: 'json' | 'yaml' | 'wide';
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

const isColourful = () => process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

/** Users' text cannot move the cursor. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export const printError = (message: string): void =>
  console.error(`error: ${message}`.split('\n').map(printable).join('\n'));

export const paint = (style: Style | undefined, text: string): string =>
  style && isColourful() ? styleText(style, printable(text)) : printable(text);

const STYLES: Readonly<Record<string, Style>> = {
  Healthy: 'green',
  Active: 'green',
  Progressing: 'cyan',
  Pending: 'cyan',
  Unhealthy: 'yellow',
  NotPropagated: 'yellow',
  Warning: 'yellow',
  Inactive: 'yellow',
  Blocked: 'red',
  Failed: 'red',
};

export const styleOf = (state: string | undefined): Style | undefined => STYLES[state ?? ''];

/** `deployment.apps/web`, as kubectl prints it. */
export const describeObject = ({ apiVersion, kind, name }: ObjectReference): string =>
  printable(`${[kind.toLowerCase(), splitApiVersion(apiVersion).group].filter(Boolean).join('.')}/${name}`);

export const withNamespace = (reference: ObjectReference): string =>
  describeObject(reference) + (reference.namespace ? ` in ${printable(reference.namespace)}` : '');

/** Sections that are empty are left out, and the rest are set apart by a blank line. */
export function print<T>(
  value: T,
  { output }: OutputOptions,
  sectionsOf: (value: T) => readonly (string | false | undefined)[],
): void {
  if (output === 'yaml') process.stdout.write(formatYaml(value));
  else if (output === 'json') console.log(formatJson(value));
  else console.log(sectionsOf(value).filter(Boolean).join('\n\n'));
}
