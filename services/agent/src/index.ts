// The agent runs beside a Pull cluster: `libs/delivery`, fed by the gateway and by what it has saved on the member.
import { Election } from './election.ts';
import { Identity } from './identity.ts';
import { lead } from './lead.ts';
import { agentMetrics } from './metrics.ts';
import type { Agent, AgentOptions, AgentPorts } from './ports.ts';

export { type Credentials, type CredentialStore, newKeyPair } from './credentials.ts';
export type { AgentOptions, AgentPorts } from './ports.ts';
export { memberProxy } from './proxy.ts';
export { credentialsInSecret } from './secret-credentials.ts';

/** Runs until its tasks stop. It throws for what no retry can cure: a refused token, or no rights on the member. */
export async function runAgent(ports: AgentPorts, options: AgentOptions): Promise<void> {
  const { signal } = ports.tasks;
  const agent: Agent = { ...ports, ...options, metrics: agentMetrics(ports.registry), client: ports.connect() };
  const election = new Election(agent);
  try {
    while (!signal.aborted) {
      const term = await election.win();
      await lead(agent, term, new Identity(agent)).catch((error: unknown) => {
        if (!term.signal.aborted) throw error;
      });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await election.resign();
    await agent.client.close();
  }
}
