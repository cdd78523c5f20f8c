// The named formats, such as `format.dns1123Label()`.
import { own } from '@flotilla/base/json';
import { dns1035Label, dnsLabel, dnsSubdomain, labelValue, qualifiedName } from '@flotilla/kube/schema';
import { Optional } from '@marcbachmann/cel-js';
import type { Library } from './library.ts';
import { isUrl } from './urls.ts';

type Rule = (text: string) => string | undefined;
const shaped =
  (shape: string, test: (text: string) => boolean): Rule =>
  (text) =>
    test(text) ? undefined : `must be ${shape}`;
const prefix =
  (rule: Rule): Rule =>
  (text) =>
    rule(text.replace(/(?<=.)-$/, 'a'));

/** A day that its month does not have would otherwise be taken as one of the next. */
export const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !isNaN(Date.parse(text)) && new Date(text).toISOString().startsWith(text);

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i.test(text);

const FORMATS: Readonly<Record<string, Rule>> = {
  dns1123Label: dnsLabel,
  dns1123Subdomain: dnsSubdomain,
  dns1035Label,
  dns1123LabelPrefix: prefix(dnsLabel),
  dns1123SubdomainPrefix: prefix(dnsSubdomain),
  dns1035LabelPrefix: prefix(dns1035Label),
  qualifiedName,
  labelValue,
  uri: shaped('a URI', isUrl),
  uuid: shaped('a UUID', isUuid),
  byte: shaped('base64', (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text)),
  date: shaped('a date', isDate),
  datetime: shaped(
    'a time',
    (text) => isDate(text.slice(0, 10)) && /^T\d\d:\d\d:\d\d(.\d+)?(Z|[+-]\d\d:\d\d)$/i.test(text.slice(10)),
  ),
};

class Format {
  constructor(readonly rule: Rule) {}
}

export const formats: Library = {
  types: { Format },
  functions: {
    ...Object.fromEntries(
      Object.entries(FORMATS).map(([name, rule]) => [`format_${name}(): Format`, () => new Format(rule)]),
    ),
    'format_named(string): optional<Format>': (name: string) => {
      const rule = own(FORMATS, name);
      return Optional.of(rule && new Format(rule));
    },
    'Format.validate(string): optional<list<string>>': ({ rule }: Format, text: string) => {
      const fault = rule(text);
      return Optional.of(fault && [fault]);
    },
  },
};
