// Whole objects, on the way that the api takes them: the schema, the owners of fields, and the kind's own rules.
import { readdirSync, readFileSync } from 'node:fs';
import { deepFreeze, jsonEqual, parseYamlDocuments } from '@flotilla/base/json';
import { manualEnvironment } from '@flotilla/base/testing';
import { SERVED_KINDS } from '@flotilla/kinds';
import { admit, afterCreate, afterUpdate } from '@flotilla/kube/kind';
import fc from 'fast-check';
import { expect } from 'vitest';
import { afterApply, afterUpdateBy } from '../../libs/kube-server/src/ownership/owners.ts';
import { Budget } from '../../services/binding/src/overrides/budget.ts';
import { overrideField } from '../../services/binding/src/overrides/field.ts';
import { samplesIn } from '../live-members/samples.ts';
import { fuzz } from './fuzz.ts';
import { jsonLike, textLike } from './inputs.ts';

const EXAMPLES = new URL('../../examples/', import.meta.url);
const examples = readdirSync(EXAMPLES, { recursive: true })
  .filter((path) => path.endsWith('.yaml') && !/node_modules|templates/.test(path))
  .sort()
  .flatMap((path) => parseYamlDocuments(path, readFileSync(new URL(path, EXAMPLES), 'utf8')).map(({ value }) => value));

const environment = manualEnvironment();
const writer = (manager) => ({ manager, apiVersion: 'v1', now: 0 });
function created(kind, sent) {
  const { object } = admit(kind, sent);
  return afterCreate(
    kind,
    afterUpdateBy(writer('first'), undefined, kind.onWrite?.(object, environment) ?? object, kind.schema),
    environment,
  );
}

const cases = [...examples, ...Object.values(samplesIn('shop')).map(([object]) => object)].flatMap((valid) => {
  const kind = SERVED_KINDS.find((one) => one.kind === valid.kind && one.apiVersion === valid.apiVersion);
  return kind ? { kind, valid } : [];
});
const inputs = fc
  .noBias(fc.nat(cases.length - 1))
  .chain((index) => jsonLike([cases[index].valid]).map((sent) => ({ index, sent: deepFreeze(sent) })));

fuzz('object: what is created can be sent again, and that changes nothing', {
  inputs,
  parse: ({ index, sent }) => created(cases[index].kind, sent),
  check(stored, { index }) {
    const { kind } = cases[index];
    expect(afterUpdate(kind, stored, admit(kind, stored).object, environment)).toBe(stored);
  },
});

fuzz('object: applying it twice does what applying it once does', {
  inputs,
  parse({ index, sent }) {
    const { kind, valid } = cases[index];
    const applied = admit(kind, sent).object;
    const apply = (live) =>
      afterApply({ writer: writer('second'), live, applied, schema: kind.schema, mayTake: () => true });
    const once = apply(created(kind, valid));
    return [once, apply(once)];
  },
  check: ([once, twice]) => expect(twice).toSatisfy((one) => jsonEqual(one, once)),
});

fuzz('override of a file: the new value is in it', {
  ...textLike(['# note\nlevel: info\nbase: &x {a: [1, yes]}\ncopy: *x\n'], '*x', '&x ', '<<: ', '- '),
  parse: (file) =>
    overrideField(
      { file },
      { fieldPath: '/file', yaml: [{ subPath: '/level', operator: 'add', value: 'debug' }] },
      new Budget(),
    ),
  isRefusal: ({ message }) => message.startsWith('/file: '),
  check: ({ file }) => expect(file).toContain('debug'),
});
