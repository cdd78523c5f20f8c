// Checks of single values, which many kinds share. All but `required` pass a value that is not set.
import { labelValue, type NameRule, qualifiedName } from '../../schema/names.ts';
import type { Check, Fault, Field } from './field.ts';

export function* required(field: Field): Iterable<Fault> {
  if (!field.isSet) yield field.fault('is required');
}

export function* named(field: Field, rule: NameRule): Iterable<Fault> {
  const fault = field.isSet ? rule(field.text) : undefined;
  if (fault) yield field.fault(`${JSON.stringify(field.text)} ${fault}`);
}

export const requiredName = (field: Field, rule: NameRule): Iterable<Fault> =>
  field.isSet ? named(field, rule) : required(field);

export function* atLeast(least: number, parent: Field, ...keys: readonly string[]): Iterable<Fault> {
  for (const field of keys.map((key) => parent.at(key))) {
    if ((field.number ?? least) < least) yield field.fault(`must be at least ${least}`);
  }
}

/** `key` names the field of each item that must differ. */
export function* distinct(items: readonly Field[], key: string): Iterable<Fault> {
  const seen = new Set<unknown>();
  for (const field of items.map((item) => item.at(key))) {
    if (field.isSet && seen.has(field.value)) yield field.fault(`${JSON.stringify(field.value)} is used twice`);
    seen.add(field.value);
  }
}

export const portName: NameRule = (name) =>
  name.length <= 15 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) && /[a-z]/.test(name)
    ? undefined
    : "must be at most 15 lower case letters, digits or single inner '-', with at least one letter";

export const portNumber: Check = function* (field) {
  const port = field.number ?? 0;
  if (port < 1 || port > 65535) yield field.fault(`must be a port from 1 to 65535, not ${port}`);
};

/** For a field in which 0 stands for none. */
export const optionalPort: Check = (field) => (field.number ? portNumber(field) : []);

export const portOrName: Check = (field) =>
  typeof field.value === 'string' ? requiredName(field, portName) : portNumber(field);

export const labels: Check = function* (map) {
  for (const key of map.keys) {
    const { text } = map.entry(key);
    const [ofKey, ofValue] = [qualifiedName(key), labelValue(text)];
    if (ofKey) yield { field: map.path, message: `${JSON.stringify(key)} ${ofKey}`, basis: [] };
    if (ofValue) yield { field: map.path, message: `${JSON.stringify(text)} ${ofValue}`, basis: [text] };
  }
};

export const countOrPercentage: Check = function* (field) {
  if (typeof field.value === 'string' ? !/^\d+%$/.test(field.value) : (field.number ?? 0) < 0) {
    yield field.fault('must be a count of 0 or more, or a percentage such as 25%');
  }
};
