// Quantities, and what a pod requests.
export { podLimits, podRequests, runningPodRequests } from './pod-requests.ts';
export {
  addQuantities,
  type Amounts,
  divideRoundingUp,
  formatAmounts,
  formatCanonically,
  formatQuantity,
  isQuantity,
  maxAmounts,
  MILLI,
  parseAmounts,
  parseQuantity,
  type Quantity,
  type ResourceList,
  subtractAmounts,
  sumAmounts,
  UNIT,
} from './quantity.ts';
