// The interpreter answers what a kind means: from users' scripts, their webhooks, or else the bundled rules.
import { hasCode, isFinal, messageOf } from '@flotilla/base';
import { ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import { type ObjectType, typeKeyOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { ScriptPool } from '@flotilla/lua';
import { Interpret, type RpcHost, toJsonBytes, type wire } from '@flotilla/rpc';
import { combined, completed, interpreterOf } from '@flotilla/rules';
import type { Ports } from '@flotilla/runtime';
import { resultOf } from './questions.ts';
import { bundledRules } from './sources/bundled.ts';
import { scriptedRules } from './sources/scripts.ts';
import { WebhookClient } from './sources/webhook-client.ts';
import { webhookRules } from './sources/webhooks.ts';

export { offlineRulesFor } from './offline.ts';
export type { ScriptHost } from './sources/scripts.ts';

/** How long a question waits for its turn at a script. The answers that there are must go back, and a mended script take over. */
const MAX_SCRIPT_WAIT_MS = 2000;

export async function startInterpreter(
  ports: Ports<'cache' | 'controllers' | 'objects' | 'tasks' | 'clock' | 'newUid'>,
  host: RpcHost,
  pool: ScriptPool,
): Promise<void> {
  const { cache, clock, objects, tasks, newUid } = ports;
  const customizations = cache.view(ResourceInterpreterCustomization);
  const configurations = cache.view(ResourceInterpreterWebhookConfiguration);
  const customizationsByType = customizations.index(({ spec }) => [typeKeyOf(spec.target)]);
  const client = new WebhookClient((name) => objects.get(builtIn.Service, name));
  configurations.subscribe(() => tasks.spawn(client.reset()));
  tasks.signal.addEventListener('abort', () => void client.reset());

  function rulesFor(type: ObjectType, signal: AbortSignal) {
    const [scripts, webhooks] = [customizationsByType.get(typeKeyOf(type)), configurations.values()];
    return completed(
      combined(
        scripts.length > 0 ? scriptedRules(scripts, { pool, clock, signal }) : undefined,
        webhooks.length > 0 ? webhookRules(webhooks, type, { post: client.post, newUid }) : undefined,
        bundledRules(type),
      ),
    );
  }

  async function answer(question: wire.Question, signal: AbortSignal): Promise<wire.Answer> {
    try {
      const interpreter = interpreterOf(
        (type) => rulesFor(type, signal),
        () => clock.now(),
      );
      return { result: toJsonBytes(await resultOf(question, interpreter)) };
    } catch (error) {
      if (hasCode(error, 'InternalError')) throw error;
      return error === signal.reason
        ? { error: "the kind's scripts are busy", busy: true }
        : { error: messageOf(error), final: isFinal(error) };
    }
  }

  await ports.controllers.start('interpreter', { partitions: 0, address: host.address });
  host.handle(Interpret, async ({ questions = [], leastRevision = 0 }, { signal }) => {
    await cache.reached(leastRevision, signal);
    const rulesRevision = cache.revision;
    const answers = await pool.withWaitLimit(MAX_SCRIPT_WAIT_MS, signal, (waiting) =>
      Promise.all(questions.map((question) => answer(question, waiting))),
    );
    return { answers, rulesRevision };
  });
}
