import { hasCode, messageOf, Scope } from '@flotilla/base';
import { ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import type { ObjectType } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { ScriptPool } from '@flotilla/lua';
import { Interpret, type RpcHost, toJsonBytes, type wire } from '@flotilla/rpc';
import { bundledRulesFor, combined, completed } from '@flotilla/rules';
import { Ownership, type Runtime } from '@flotilla/runtime';
import { resultOf } from './questions.ts';
import { scriptedRules } from './sources/scripts.ts';
import { WebhookClient } from './sources/webhook-client.ts';
import { webhookRules } from './sources/webhooks.ts';

export { offlineRulesFor } from './offline.ts';
export type { ScriptHost } from './sources/scripts.ts';

/** How long a question waits for its turn at a script. The answers that there are must go back, and a mended script take over. */
const PATIENCE = 2000;

const typeKey = ({ apiVersion, kind }: ObjectType) => `${apiVersion}/${kind}`;

export async function startInterpreter(runtime: Runtime, host: RpcHost, pool: ScriptPool): Promise<void> {
  const { cache, clock, objects, newUid } = runtime;
  const customizations = cache.view(ResourceInterpreterCustomization);
  const configurations = cache.view(ResourceInterpreterWebhookConfiguration);
  const customizationsByType = customizations.index(({ spec }) => [typeKey(spec.target)]);
  const client = new WebhookClient((name) => objects.get(builtIn.Service, name));
  configurations.onChange(() => runtime.spawn(client.reset()));
  runtime.signal.addEventListener('abort', () => void client.reset());

  function rulesFor(type: ObjectType, signal: AbortSignal) {
    const [scripts, webhooks] = [customizationsByType.get(typeKey(type)), configurations.values()];
    return completed(
      combined(
        scripts.length > 0 ? scriptedRules(scripts, { pool, clock, signal }) : undefined,
        webhooks.length > 0 ? webhookRules(webhooks, type, { post: client.post, newUid }) : undefined,
        bundledRulesFor(type),
      ),
    );
  }

  async function answer(question: wire.Question, signal: AbortSignal): Promise<wire.Answer> {
    try {
      return { result: toJsonBytes(await resultOf(question, (type) => rulesFor(type, signal), clock.now())) };
    } catch (error) {
      if (hasCode(error, 'InternalError')) throw error;
      return error === signal.reason
        ? { error: "the kind's scripts are busy", busy: true }
        : { error: messageOf(error) };
    }
  }

  await Ownership.start(runtime, 'interpreter', 0, host.address);
  host.handle(Interpret, async ({ questions = [], leastRevision = 0 }, { signal }) => {
    await cache.reached(leastRevision, signal);
    const rulesRevision = cache.revision;
    const waiting = new Scope(signal);
    const cancel = clock.after(PATIENCE, waiting.end);
    const answers = await Promise.all(questions.map((question) => answer(question, waiting.signal))).finally(() => {
      cancel();
      waiting.end();
    });
    return { answers, rulesRevision };
  });
}
