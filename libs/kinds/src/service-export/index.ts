export { isExportOrImport, ServiceExport } from './kind.ts';
export { exportedServiceOf } from './works.ts';
