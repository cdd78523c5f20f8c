export {
  AUTOSCALER_KINDS,
  CronFederatedHPA,
  type CronRule,
  DEFAULT_HISTORY_LIMIT,
  type ExecutionHistory,
  setsBounds,
} from './kind.ts';
