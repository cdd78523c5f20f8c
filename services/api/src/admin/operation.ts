import { type TSchema, Type } from '@sinclair/typebox';

const failure = Type.Object(
  { kind: Type.String(), reason: Type.String(), message: Type.String(), code: Type.Integer() },
  { description: 'A Kubernetes Status that names the cause' },
);

/** What the OpenAPI document says of a route, apart from its parameters. */
export const operation = (operationId: string, summary: string, reply: TSchema) => ({
  operationId,
  summary,
  response: { 200: { ...reply, description: summary }, default: failure },
});
