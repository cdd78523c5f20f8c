// `x-kubernetes-validations`. A rule that cannot be evaluated here is left to the members, which have Kubernetes' libraries.
import { isList, isObject, listAt, stringAt } from '@flotilla/base/json';
import { fieldSchema, type Schema } from '@flotilla/kube/schema';
import { parse } from '@marcbachmann/cel-js';
import { compiledOnce } from './compiled-once.ts';

/** The library's `matches` backtracks, and it does not know Kubernetes' escapes such as `__dash__`. */
const UNSAFE = /\bmatches\s*\(|__/;

const programOf = compiledOnce((rule) => (UNSAFE.test(rule) ? undefined : parse(rule)));

/** CEL tells an integer from a double, and JSON leaves that to the schema. */
function typed(value: unknown, schema: Schema): unknown {
  if (typeof value === 'number') return schema.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string' && schema.format === 'date-time') return new Date(value);
  if (isList(value)) return value.map((item) => typed(item, schema.items ?? {}));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null && field !== undefined);
  return new Map(fields.map(([key, field]) => [key, typed(field, fieldSchema(schema, key) ?? {})]));
}

export function* checkRules(value: unknown, before: unknown, schema: Schema): Iterable<string> {
  for (const validation of listAt(schema, 'x-kubernetes-validations').filter(isObject)) {
    const rule = stringAt(validation, 'rule') ?? '';
    if (rule.includes('oldSelf') && (before === undefined || validation.optionalOldSelf)) continue;
    try {
      const verdict: unknown = programOf(
        validation,
        rule,
      )?.({ self: typed(value, schema), oldSelf: typed(before, schema) ?? null });
      if (verdict !== false) continue;
    } catch {
      continue;
    }
    yield stringAt(validation, 'message') ?? `failed rule: ${rule}`;
  }
}
