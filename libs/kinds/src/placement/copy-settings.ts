// How a copy is shared with its member. These are annotations, on a template or on its policy.
import { filterKeys, own } from '@flotilla/base/json';
import type { KubeObject, ObjectMeta, StringMap } from '@flotilla/kube';
import type { Faults } from '@flotilla/kube/schema';

const DRIFT = 'flotilla.dev/drift';
const DRIFT_IGNORE = 'flotilla.dev/drift-ignore';
const ON_IMMUTABLE_CHANGE = 'flotilla.dev/on-immutable-change';
export const COPY_SETTINGS = [DRIFT, DRIFT_IGNORE, ON_IMMUTABLE_CHANGE];

const FIELD_PATTERN = /^[A-Za-z_][^[\]]*(\[[^[\]]+\](\.[^[\]]+)?)*$/;

const patternsIn = (annotations: StringMap | undefined) =>
  own(annotations, DRIFT_IGNORE)
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

export const copySettingsOf = ({ metadata: { annotations } }: KubeObject) => ({
  onlyReportsDrift: own(annotations, DRIFT) === 'report',
  ignoredFields: patternsIn(annotations),
  replacesIfImmutable: own(annotations, ON_IMMUTABLE_CHANGE) === 'replace',
});

/** The annotations that a manifest takes from its binding. Its own choices win, and ignored fields add up. */
export function copySettingsFrom(binding: KubeObject, { metadata: { annotations } }: KubeObject): StringMap {
  const inherited = filterKeys(
    binding.metadata.annotations,
    (key) => COPY_SETTINGS.includes(key) && own(annotations, key) === undefined,
  );
  const ofBinding = patternsIn(binding.metadata.annotations);
  const ignored = new Set([...ofBinding, ...patternsIn(annotations)]);
  return { ...inherited, ...(ofBinding.length > 0 && { [DRIFT_IGNORE]: [...ignored].join() }) };
}

export function* checkChoice({ annotations }: ObjectMeta, key: string, choices: readonly string[]): Faults {
  const value = own(annotations, key);
  if (value === undefined || choices.includes(value)) return;
  yield { field: `metadata.annotations[${key}]`, message: `must be ${choices.join(' or ')}` };
}

export function* checkCopySettings(metadata: ObjectMeta): Faults {
  yield* checkChoice(metadata, DRIFT, ['repair', 'report']);
  yield* checkChoice(metadata, ON_IMMUTABLE_CHANGE, ['refuse', 'replace']);
  for (const pattern of patternsIn(metadata.annotations).filter((one) => !FIELD_PATTERN.test(one))) {
    yield {
      field: `metadata.annotations[${DRIFT_IGNORE}]`,
      message: `"${pattern}" is not a field's path, such as spec.template.spec.containers[*].resources`,
    };
  }
}
