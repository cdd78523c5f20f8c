// The values of flags. Each parser returns the value or says what was expected.
import { FlotillaError, parseDuration } from '@flotilla/base';
import { dnsLabel } from '@flotilla/kube/schema';

const expected = (what: string) => new FlotillaError('BadRequest', `It must be ${what}.`);

export function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw expected('a port number from 0 to 65535');
  return Number(text);
}

export function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw expected('a whole number');
  return Number(text);
}

export function parseAmount(text: string): number {
  if (!/^(\d{1,9}(\.\d*)?|\.\d+)$/.test(text)) throw expected('a number such as 0.5 or 20');
  return Number(text);
}

export function parseFraction(text: string): number {
  if (!/^(0(\.\d*)?|\.\d+|1(\.0*)?)$/.test(text)) throw expected('a number from 0 to 1');
  return Number(text);
}

export function parseHostAndPort(text: string): string {
  if (!/^\S+:\d{1,5}$/.test(text)) throw expected('HOST:PORT');
  return text;
}

export function parseSwitch(text: string): boolean {
  if (!/^(true|1|false|0|)$/.test(text)) throw expected('true or false');
  return text === 'true' || text === '1';
}

export const parseList = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

export function parseNamespaces(text: string): string[] {
  const names = parseList(text);
  if (names.length === 0 || names.some((name) => dnsLabel(name))) {
    throw expected('names of namespaces, separated by commas');
  }
  return [...new Set(names)];
}

export function parseLabels(text: string): Record<string, string> {
  const pairs = parseList(text).map((item) => item.split('='));
  if (pairs.some(({ length }) => length !== 2)) throw expected('KEY=VALUE pairs, separated by commas');
  return Object.fromEntries(pairs as [string, string][]);
}

export function parseMilliseconds(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw expected('a duration such as 45s, 2m or 1h30m');
  return milliseconds;
}

export function parseInterval(text: string): number {
  if (parseMilliseconds(text) < 100) throw expected('at least 100ms');
  return parseMilliseconds(text);
}
