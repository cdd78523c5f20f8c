export { WorkloadRebalancer } from './kind.ts';
