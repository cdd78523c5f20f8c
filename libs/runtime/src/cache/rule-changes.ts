import { type Source, versionsIn } from '@flotilla/controller';
import { customizes, ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { isCalledFor, ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import type { KubeObject, ObjectType } from '@flotilla/kube';
import type { RuleChange } from '@flotilla/rules';
import type { Cache } from './cache.ts';

/** Tells of the changes after which the interpreter may answer otherwise. */
export function ruleChangesIn(cache: Cache): Source<RuleChange> {
  const customizations = cache.view(ResourceInterpreterCustomization);
  const configurations = cache.view(ResourceInterpreterWebhookConfiguration);
  return {
    name: 'interpreter rules',
    subscribe(listener, signal) {
      customizations.subscribe((change) => {
        listener({ concerns: (type) => versionsIn(change).some((one) => customizes(one, type)) });
      }, signal);
      configurations.subscribe((change) => {
        const webhooks = versionsIn(change).flatMap((one) => one.webhooks);
        listener({ concerns: (type) => webhooks.some((webhook) => isCalledFor(webhook, type)) });
      }, signal);
    },
  };
}

/** Gives the customizations and webhook configurations that have a say in what a kind means. */
export function customRulesIn(cache: Cache): (type: ObjectType) => KubeObject[] {
  const customizations = cache.view(ResourceInterpreterCustomization);
  const configurations = cache.view(ResourceInterpreterWebhookConfiguration);
  return (type) => [
    ...customizations.values().filter((one) => customizes(one, type)),
    ...configurations.values().filter(({ webhooks }) => webhooks.some((webhook) => isCalledFor(webhook, type))),
  ];
}
