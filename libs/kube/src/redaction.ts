import { objectAt } from '@flotilla/base/json';
import { groupKindOf, type KubeObject } from './object.ts';

/** Anything shorter would match all over a message. */
const MIN_SECRET_LENGTH = 4;

/** A message from a member, a script or a webhook, less any of the object's secrets that it quotes. */
export function redacted(message: string, object: KubeObject): string {
  if (groupKindOf(object) !== 'Secret.') return message;
  const encoded = Object.values(objectAt(object, 'data') ?? {}).map(String);
  const plain = [
    ...encoded.map((one) => Buffer.from(one, 'base64').toString()),
    ...Object.values(objectAt(object, 'stringData') ?? {}).map(String),
  ];
  return [...encoded, ...plain.flatMap((one) => [one.trim(), JSON.stringify(one).slice(1, -1)])]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, '[redacted]'), message);
}
