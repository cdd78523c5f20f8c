export { Remedy, TRAFFIC_CONTROL } from './kind.ts';
export { remedyApplies } from './matching.ts';
