export { ClusterTaintPolicy } from './kind.ts';
