import { customizes, ResourceInterpreterCustomization } from '@flotilla/kinds/customization';
import { isCalledFor, ResourceInterpreterWebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import type { ObjectType } from '@flotilla/kube';
import type { Cache } from '@flotilla/runtime';

/** Calls back when the interpreter may come to answer otherwise, with a test for the kinds that this concerns. */
export function onRuleChange(cache: Cache, listener: (concerns: (type: ObjectType) => boolean) => void): void {
  cache.view(ResourceInterpreterCustomization).onChange(({ before, after }) => {
    listener((type) => [before, after].some((one) => one && customizes(one, type)));
  });
  cache.view(ResourceInterpreterWebhookConfiguration).onChange(({ before, after }) => {
    listener((type) => [before, after].some((one) => one?.webhooks.some((webhook) => isCalledFor(webhook, type))));
  });
}
