import { digestOf } from '@flotilla/base';

/** Says what is wrong with a name, or nothing. */
export type NameRule = (name: string) => string | undefined;

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const MAX_NAME_LENGTH = 253;

export const noLongerThan =
  (maxLength: number): NameRule =>
  (name) =>
    name.length > maxLength ? `must be no more than ${maxLength} characters` : undefined;

function matching(pattern: string, maxLength: number, shape: string): NameRule {
  const whole = new RegExp(`^(?:${pattern})$`);
  const length = noLongerThan(maxLength);
  return (name) => length(name) ?? (whole.test(name) ? undefined : `must consist of ${shape}`);
}

const ENDS = 'and start and end with a letter or digit';
export const dnsLabel = matching(LABEL, 63, `lower case letters, digits or '-', ${ENDS}`);
export const dnsSubdomain = matching(
  `${LABEL}(?:\\.${LABEL})*`,
  MAX_NAME_LENGTH,
  `lower case letters, digits, '-' or '.', ${ENDS}`,
);
const token = matching('[A-Za-z0-9](?:[-\\w.]*[A-Za-z0-9])?', 63, `letters, digits, '-', '_' or '.', ${ENDS}`);

export const startsWithLetter: NameRule = (name) => (/^\d/.test(name) ? 'must start with a letter' : undefined);

export const dns1035Label: NameRule = (name) => startsWithLetter(name) ?? dnsLabel(name);

export const pathSegment: NameRule = (name) =>
  /^\.\.?$|[/%\p{Surrogate}]/u.test(name) ? "may not be '.' or '..', or contain '/' or '%'" : undefined;

export const labelValue: NameRule = (value) => (value === '' ? undefined : token(value));

/** A label, annotation or finalizer key: `name` or `prefix/name`. */
export const qualifiedName: NameRule = (key) => {
  const slash = key.indexOf('/');
  const prefixFault = slash < 0 ? undefined : dnsSubdomain(key.slice(0, slash));
  return prefixFault ? `prefix ${prefixFault}` : token(key.slice(slash + 1));
};

/** A legal name that resembles `wanted` and is particular to `identity`. */
export function hashedName(wanted: string, identity: string): string {
  const suffix = digestOf(identity).slice(0, 16);
  const stem = wanted
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_NAME_LENGTH - suffix.length - 1)
    .replace(/^-|-$/g, '');
  return stem ? `${stem}-${suffix}` : suffix;
}

export const isLegalName = (name: string): boolean => dnsSubdomain(name) === undefined;
