export { Withdrawal } from './kind.ts';
