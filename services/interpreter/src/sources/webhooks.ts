// Karmada's wire format for interpreter webhooks.
import { messageOf } from '@flotilla/base';
import {
  compareText,
  filterKeys,
  type JsonObject,
  jsonPatch,
  numberAt,
  objectAt,
  parseUntrustedJson,
  stringAt,
  unlessEmpty,
} from '@flotilla/base/json';
import type { Operation } from '@flotilla/kinds/customization';
import { isCalledFor, type Webhook, type WebhookConfiguration } from '@flotilla/kinds/webhook-configuration';
import { type KubeObject, type ObjectType, splitApiVersion } from '@flotilla/kube';
import type { SlowRules } from '@flotilla/rules';
import { asComponents, asDependencies, asObject, asReplicas } from './answers.ts';

const ENVELOPE = { apiVersion: 'config.karmada.io/v1alpha1', kind: 'ResourceInterpreterContext' };

export interface WebhookHost {
  readonly post: (webhook: Webhook, body: object) => Promise<unknown>;
  readonly newUid: () => string;
}

function responseIn(reply: unknown, uid: string, mayDecline: boolean): JsonObject {
  const response = objectAt(reply, 'response');
  // Webhooks that are built with Karmada's library send the response alone.
  const isOtherType = Object.entries(ENVELOPE).some(([field, value]) => (stringAt(reply, field) || value) !== value);
  if (isOtherType) throw new Error(`the reply is not a ${ENVELOPE.kind} of ${ENVELOPE.apiVersion}`);
  if (!response) throw new Error('the reply has no response');
  if (response.uid !== uid) throw new Error("response.uid is not the request's");
  if (response.successful === true) return response;
  if (mayDecline) return {};
  const code = numberAt(response, 'status', 'code');
  throw new Error(
    `it refused${code ? ` with code ${code}` : ''}: ${stringAt(response, 'status', 'message') ?? 'no reason was given'}`,
  );
}

const patched =
  (object: KubeObject) =>
  ({ patch, patchType }: JsonObject): KubeObject => {
    if (!patch && !patchType) return object;
    if (typeof patch !== 'string' || !patch || patchType !== 'JSONPatch') {
      throw new Error('response.patch, in base64, and response.patchType, "JSONPatch", must come together');
    }
    return asObject(jsonPatch(object, parseUntrustedJson(Buffer.from(patch, 'base64').toString())));
  };

function required<T>(field: string, value: T | undefined): T {
  if (value === undefined) throw new Error(`response.${field} is required`);
  return value;
}

/** For each operation, the webhook whose `configuration/name` sorts first. */
export function webhookRules(
  configurations: readonly WebhookConfiguration[],
  type: ObjectType,
  host: WebhookHost,
): SlowRules {
  const hooks = configurations
    .flatMap(({ metadata, webhooks }) =>
      webhooks.map((webhook) => ({ webhook, name: `${metadata.name}/${webhook.name}` })),
    )
    .sort((a, b) => compareText(a.name, b.name));
  const hookFor = (operation: Operation) => hooks.find(({ webhook }) => isCalledFor(webhook, type, operation));

  /** Karmada asks for components only behind a feature gate, so a webhook for `*` may never have heard of them. */
  const mayDecline = (operation: Operation, { rules = [] }: Webhook) =>
    operation === 'InterpretComponent' && !rules.some(({ operations }) => operations.includes(operation));

  async function ask<T>(
    operation: Operation,
    object: KubeObject,
    read: (response: JsonObject) => T,
    more?: object,
  ): Promise<T> {
    const { webhook, name: hookName } = hookFor(operation) as (typeof hooks)[number];
    const { name, namespace } = object.metadata;
    const kind = { ...splitApiVersion(type.apiVersion), kind: type.kind };
    const request = { uid: host.newUid(), kind, name, namespace, operation, object, replicas: 0, ...more };
    try {
      return read(
        responseIn(await host.post(webhook, { ...ENVELOPE, request }), request.uid, mayDecline(operation, webhook)),
      );
    } catch (cause) {
      throw new Error(`webhook ${hookName}: ${messageOf(cause)}`, { cause });
    }
  }

  const all: Required<SlowRules> = {
    Retain: (object, observedObject) => ask('Retain', object, patched(object), { observedObject }),
    InterpretReplica: (object) =>
      ask('InterpretReplica', object, (one) =>
        asReplicas(object, required('replicas', numberAt(one, 'replicas')), one.replicaRequirements),
      ),
    InterpretComponent: (object) => ask('InterpretComponent', object, ({ components }) => asComponents(components)),
    ReviseReplica: (object, replicas) => ask('ReviseReplica', object, patched(object), { replicas }),
    InterpretStatus: (object) =>
      ask('InterpretStatus', object, (one) => required('rawStatus', objectAt(one, 'rawStatus'))),
    AggregateStatus: (object, reports) =>
      ask('AggregateStatus', object, patched(object), { aggregatedStatus: unlessEmpty(reports) }),
    InterpretHealth: (object) =>
      ask('InterpretHealth', object, ({ healthy }) =>
        required('healthy', typeof healthy === 'boolean' ? healthy : undefined),
      ),
    InterpretDependency: (object) =>
      ask('InterpretDependency', object, ({ dependencies }) => asDependencies(dependencies)),
  };
  return filterKeys<unknown>(all, (operation) => hookFor(operation as Operation) !== undefined);
}
