// Schemas, and the checks that an object must pass.
export {
  anyValue,
  count,
  defaulting,
  described,
  embeddedObject,
  flag,
  freeForm,
  int32,
  int64,
  list,
  mapOf,
  oneOf,
  quantity,
  struct,
  text,
  time,
} from './builders.ts';
export { conform } from './conform.ts';
export {
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  hashedName,
  isLegalName,
  labelValue,
  noLongerThan,
  pathSegment,
  qualifiedName,
} from './names.ts';
export {
  builtInSchema,
  fieldSchema,
  KUBERNETES_VERSION,
  referencedName,
  resolve,
  type Schema,
  withObjectHeader,
} from './schema.ts';
export { widenedTo, withFieldsOf } from './widen.ts';
export {
  checkAnnotations,
  checkDuration,
  checkEach,
  checkLabels,
  checkName,
  checkRange,
  type Faults,
} from './validation.ts';
