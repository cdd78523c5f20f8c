export {
  isCalledFor,
  ResourceInterpreterWebhookConfiguration,
  type Webhook,
  type WebhookConfiguration,
} from './kind.ts';
