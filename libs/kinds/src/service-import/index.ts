export { ServiceImport } from './kind.ts';
