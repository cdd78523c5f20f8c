const KIB = 1024;
const MIB = 1024 * KIB;

/** What the gateway takes from one cluster. A rate's `burst` is how much may come at once. */
export const AGENT_LIMITS = {
  messageBytes: 4 * MIB,
  surveyBytes: MIB,
  statusBytes: 128 * KIB,
  /** Of Works, and of events. */
  reportsInMessage: 100,
  questionsAtOnce: 32,
  rates: {
    sessions: { perSecond: 0.5, burst: 10 },
    heartbeats: { perSecond: 10, burst: 20 },
    surveys: { perSecond: 1, burst: 10 },
    reports: { perSecond: 500, burst: 3000 },
    questions: { perSecond: 100, burst: 500 },
    renewals: { perSecond: 0.1, burst: 10 },
    bytes: { perSecond: MIB, burst: 16 * MIB },
  },
} as const;
