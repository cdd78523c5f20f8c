import { jsonEqual } from '@flotilla/base/json';
import { Channel } from '@flotilla/controller';
import { customizes } from '@flotilla/kinds/customization';
import { type ObjectType, typeKeyOf } from '@flotilla/kube';
import { askingInterpreter, eitherInterpreter } from '@flotilla/rpc/agent';
import { completed, type Interpreter, interpreterOf, type RuleChange } from '@flotilla/rules';
import type { Connection } from './connection.ts';
import type { Agent } from './ports.ts';
import type { Settings } from './works/settings.ts';
import type { State } from './works/state.ts';

const hasWebhook = (settings: Settings | undefined, type: ObjectType) =>
  settings?.webhookTypes.includes(typeKeyOf(type)) ?? false;

const customRulesIn = (settings: Settings | undefined, type: ObjectType) => [
  settings?.customizations.filter((one) => customizes(one, type)) ?? [],
  hasWebhook(settings, type) && settings?.webhookDigest,
];

/** Scripts run here, so they work when cut off. A webhook may be reachable only from the control plane, which calls it. */
export function openInterpreter({ rulesFor, clock }: Agent, state: State, connection: Connection) {
  const local = interpreterOf(
    (type) => completed(rulesFor(type, state.settings?.customizations ?? [])),
    () => clock.now(),
  );
  const remote = askingInterpreter(async (question) => (await connection.current().ask({ question })).answer ?? {});
  const interpreter: Interpreter = eitherInterpreter(local, remote, (type) => hasWebhook(state.settings, type));

  const ruleChanges = new Channel<RuleChange>('interpreter rules');
  state.settingsChanges.subscribe(({ before, after }) =>
    ruleChanges.emit({ concerns: (type) => !jsonEqual(customRulesIn(before, type), customRulesIn(after, type)) }),
  );
  return { interpreter, ruleChanges };
}
