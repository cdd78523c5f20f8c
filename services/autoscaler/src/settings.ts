/** Named as the flags are. Times are in milliseconds. */
export interface HpaSettings {
  readonly horizontalPodAutoscalerSyncPeriod: number;
  readonly horizontalPodAutoscalerTolerance: number;
  readonly horizontalPodAutoscalerDownscaleStabilization: number;
  readonly horizontalPodAutoscalerCpuInitializationPeriod: number;
  readonly horizontalPodAutoscalerInitialReadinessDelay: number;
}

export const DEFAULT_HPA_SETTINGS: HpaSettings = {
  horizontalPodAutoscalerSyncPeriod: 15_000,
  horizontalPodAutoscalerTolerance: 0.1,
  horizontalPodAutoscalerDownscaleStabilization: 5 * 60_000,
  horizontalPodAutoscalerCpuInitializationPeriod: 5 * 60_000,
  horizontalPodAutoscalerInitialReadinessDelay: 30_000,
};
