export {
  type Derivation,
  derivedNameOf,
  deriveService,
  exporterOf,
  faultOfName,
  importedServiceOf,
  importKeyFor,
  isDerived,
} from './derived.ts';
export { ServiceImport } from './kind.ts';
