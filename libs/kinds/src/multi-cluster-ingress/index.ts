export { MultiClusterIngress } from './kind.ts';
