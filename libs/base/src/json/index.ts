// JSON values, and the ways to read, write, compare and patch them.
export { checkJsonLimits, formatJson, parseJson, parseUntrustedJson, stringifyJson, tryParseJson } from './codec.ts';
export { type Difference, differencesOf } from './differences.ts';
export { childOf, type Edit, edited, indexIn, jsonPatch, parsePointer } from './patch.ts';
export { compileJsonPath, compileJsonTemplate } from './path.ts';
export {
  compareText,
  filterKeys,
  isList,
  isObject,
  jsonEqual,
  type JsonObject,
  listAt,
  mapValues,
  numberAt,
  objectAt,
  own,
  stringAt,
  unlessEmpty,
  valueAt,
  withValueAt,
} from './values.ts';
export { formatYaml, parseYamlDocuments, type YamlDocument } from './yaml.ts';
export { expandAliases } from './yaml-aliases.ts';
export { composeYaml } from './yaml-syntax.ts';
export { deepFreeze, frozenCopy } from './frozen.ts';
