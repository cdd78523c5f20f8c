/** On each reply through an agent's tunnel: the time by the agent's clock. `Date` is the member's. */
export const AGENT_TIME_HEADER = 'flotilla-agent-time';
