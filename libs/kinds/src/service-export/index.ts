export { ServiceExport } from './kind.ts';
