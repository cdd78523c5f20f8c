import {
  customizes,
  isCalledFor,
  type ObjectType,
  ResourceInterpreterCustomization,
  ResourceInterpreterWebhookConfiguration,
} from '@flotilla/model';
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
