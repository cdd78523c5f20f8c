// Edits inside a JSON or YAML file that an object holds as text.
import {
  composeYaml,
  type Edit,
  expandAliases,
  indexIn,
  jsonEqual,
  parseJson,
  parseUntrustedJson,
  stringifyJson,
} from '@flotilla/base/json';
import type { Overrider } from '@flotilla/kinds/override-policy';
import type { KubeObject } from '@flotilla/kube';
import { type Document, isCollection, isScalar, isSeq, stringify, visit } from 'yaml';
import type { Budget } from './budget.ts';
import { at, editAt, editOf, readAt, tokensOf } from './pointer.ts';

type SubEdits = NonNullable<Overrider<'fieldOverrider'>['json']>;

/** The YAML that Kubernetes reads, in which a new `yes` or `0644` must be quoted to stay text. */
const YAML_OPTIONS = {
  version: '1.1',
  intAsBigInt: true,
  stringKeys: true,
  // The library would compare each key with all before it.
  uniqueKeys: false,
  lineWidth: 0,
} as const;

const applied = (root: unknown, edits: SubEdits, budget: Budget) =>
  edits.reduce((result, edit) => editAt(result, edit.subPath, editOf(edit), budget), root);

function editInPlace(document: Document, tokens: string[], edit: Edit): void {
  const [token = ''] = tokens.splice(-1);
  const parent = document.getIn(tokens, true);
  const added = edit.type === 'remove' ? [] : [document.createNode(edit.value)];
  if (isSeq(parent)) {
    const { items } = parent;
    if (edit.type !== 'add') items.splice(indexIn(token, items.length), 1, ...added);
    else items.splice(token === '-' ? items.length : indexIn(token, items.length + 1), 0, ...added);
  } else if (isCollection(parent)) {
    if (edit.type === 'remove') parent.delete(token);
    else parent.set(token, added[0]);
  }
}

function checkKeysAreUnique(document: Document): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value !== 'string') continue;
        if (seen.has(key.value)) {
          throw new Error(`it is not one YAML document (DUPLICATE_KEY at character ${key.range?.[0] ?? 0})`);
        }
        seen.add(key.value);
      }
    },
  });
}

/** Comments, order and spelling stay, unless an edit meets an alias, which has to be written out. */
function editYaml(text: string, edits: SubEdits, budget: Budget): string {
  const [document, another] = composeYaml(text, YAML_OPTIONS);
  const [error] = document.errors;
  // Its own message may quote the text, which may be a secret.
  if (error) throw new Error(`it is not one YAML document (${error.code} at character ${error.pos[0]})`);
  if (another) throw new Error(`it is not one YAML document (MULTIPLE_DOCS at character ${another.range[0]})`);
  checkKeysAreUnique(document);
  const wanted = applied(expandAliases(document) ?? {}, edits, budget);
  const asJson = (value: unknown) => parseJson(stringifyJson(value));
  try {
    for (const edit of edits) editInPlace(document, tokensOf(edit.subPath), editOf(edit));
    if (jsonEqual(asJson(expandAliases(document)), asJson(wanted))) return document.toString(YAML_OPTIONS);
  } catch {
    // An anchor that is still in use was edited away.
  }
  return stringify(wanted, { ...YAML_OPTIONS, aliasDuplicateObjects: false });
}

function editJson(text: string, edits: SubEdits, budget: Budget): string {
  let root: unknown;
  try {
    root = parseUntrustedJson(text);
  } catch {
    throw new Error('it is not JSON');
  }
  return stringifyJson(applied(root, edits, budget));
}

export function overrideField(
  object: KubeObject,
  { fieldPath, json, yaml }: Overrider<'fieldOverrider'>,
  budget: Budget,
): KubeObject {
  const text = readAt(object, fieldPath);
  if (typeof text !== 'string') throw new Error(`${fieldPath} is not text`);
  budget.spend(json?.length ? 'text' : 'yaml', text.length);
  const value = at(fieldPath, () => (json?.length ? editJson(text, json, budget) : editYaml(text, yaml ?? [], budget)));
  return editAt(object, fieldPath, { type: 'replace', value }, budget);
}
