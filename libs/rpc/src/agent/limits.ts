const KIB = 1024;
const MIB = 1024 * KIB;

/** What the gateway takes from one cluster. A rate's `burst` is how much may come at once. */
export const AGENT_LIMITS = {
  messageBytes: 4 * MIB,
  surveyBytes: MIB,
  apiVersions: 2000,
  /** Kubernetes supports no more nodes than this. */
  nodeShapes: 5000,
  statusBytes: 128 * KIB,
  /** Of Works, of events, and of namespaces' quotas. */
  reportsInMessage: 100,
  questionsAtOnce: 32,
  /** With those that have ended, and whose last messages it has not read. */
  openSessions: 16,
  rates: {
    sessions: { perSecond: 0.5, burst: 10 },
    heartbeats: { perSecond: 10, burst: 20 },
    surveys: { perSecond: 2, burst: 10 },
    reports: { perSecond: 500, burst: 3000 },
    'quota reports': { perSecond: 500, burst: 5000 },
    questions: { perSecond: 100, burst: 500 },
    renewals: { perSecond: 0.1, burst: 10 },
    /** Of all tokens together. */
    'refused enrollments': { perSecond: 1, burst: 100 },
    bytes: { perSecond: MIB, burst: 16 * MIB },
  },
} as const;
