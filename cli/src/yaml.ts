// YAML as kubectl reads it: version 1.1, so that `yes` is true and `0644` is octal, but with dates left as text.
import { checkJsonLimits, FlotillaError, messageOf } from '@flotilla/model';
import { isScalar, LineCounter, parseAllDocuments, type ScalarTag, stringify, type Tags, visit } from 'yaml';

export interface YamlDocument {
  readonly value: unknown;
  /** `FILE:LINE`, where it begins. */
  readonly place: string;
}

const MAX_ALIASES = 10_000;

/** 1.1's own pattern takes `.`, `e5` and `1.2.3` for numbers. */
const DECIMAL: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  test: /^[-+]?(\.\d+|\d[\d_]*(\.\d*)?)([eE][-+]?\d+)?$/,
  resolve: (text) => Number(text.replaceAll('_', '')),
};

const asKubernetesHasThem = (tags: Tags): Tags => [
  ...tags.filter((tag) => typeof tag === 'object' && tag.format !== 'TIME' && !/:(timestamp|float)$/.test(tag.tag)),
  DECIMAL,
];

/** The documents that are not empty. JSON is YAML too. */
export function parseYamlDocuments(file: string, text: string): YamlDocument[] {
  const lineCounter = new LineCounter();
  const placeOf = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const options = { version: '1.1', customTags: asKubernetesHasThem, intAsBigInt: true, uniqueKeys: false } as const;

  return parseAllDocuments(text.replace(/\r\n?/g, '\n'), { ...options, lineCounter, prettyErrors: false }).flatMap(
    (document) => {
      const [error] = document.errors;
      if (error) throw new FlotillaError('BadRequest', `${placeOf(error.pos[0])}: ${error.message}`);
      if (!document.contents || (isScalar(document.contents) && document.contents.value === null)) return [];
      const place = placeOf(document.contents.range[0]);
      visit(document, {
        Scalar(_, scalar) {
          const { value } = scalar;
          if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) scalar.value = Number(value);
        },
      });
      try {
        const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
        checkJsonLimits(value);
        return { value, place };
      } catch (cause) {
        throw new FlotillaError('BadRequest', `${place}: ${messageOf(cause)}`, { cause });
      }
    },
  );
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
