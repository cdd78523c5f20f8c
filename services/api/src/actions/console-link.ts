// What `flotilla console` needs for a link that the kubeconfig alone cannot give.
import type { Auth } from '@flotilla/auth';
import { credentialsOf } from '@flotilla/kube-server';
import { type Static, Type } from '@sinclair/typebox';
import type { FastifyInstance } from 'fastify';
import { operation } from '../admin/operation.ts';

const replySchema = Type.Object({
  token: Type.Optional(Type.String({ description: "For a client certificate or the admin's token: one that expires" })),
  localPort: Type.Optional(Type.Integer({ description: 'Where the console is served on loopback, with no TLS' })),
});

export type ConsoleLink = Static<typeof replySchema>;

export function consoleLinkRoute(server: FastifyInstance, auth: Auth, localPort: () => number | undefined): void {
  const schema = {
    ...operation('console-link', 'The parts of a link that opens the console as the caller', replySchema),
    body: Type.Object({}, { additionalProperties: false }),
  };
  server.post('/console-link', { schema, config: { needs: () => [] } }, ({ access, raw }): ConsoleLink => {
    const token = auth.authenticator.signInTokenFor(credentialsOf(raw));
    if (token) access.note({ verb: 'create', group: 'flotilla.dev', resource: 'consolelinks' });
    return { token, localPort: localPort() };
  });
}
