// `serviceaccounts/NAME/token`, which `kubectl create token` calls.
import { type AccountClaims, API_AUDIENCE, type Auth, checkTokenEscalation } from '@flotilla/auth';
import { FlotillaError, timestamp } from '@flotilla/base';
import { listAt, numberAt, objectAt, stringAt } from '@flotilla/base/json';
import { isTerminating, type KubeObject, type ObjectName, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit, invalid, type Kind, notFound } from '@flotilla/kube/kind';
import { freeForm, int64, list, struct, text, withObjectHeader } from '@flotilla/kube/schema';
import type { FastifyPluginAsync } from 'fastify';
import { bodyOf, decodeBody, isDryRun } from './body.ts';
import type { ServerPorts } from './request.ts';
import { sendJson } from './resources.ts';
import { parseRoute } from './route.ts';
import { TOKEN_REQUEST } from './token-request-type.ts';

const [MIN_SECONDS, USUAL_SECONDS, MAX_SECONDS] = [600, 3600, 2 ** 32];

const boundObjectRef = struct({}, { kind: text, apiVersion: text, name: text, uid: text });
const specSchema = struct({}, { audiences: list(text), expirationSeconds: int64, boundObjectRef });

const TokenRequest: Kind = {
  apiVersion: 'authentication.k8s.io/v1',
  kind: 'TokenRequest',
  plural: 'tokenrequests',
  namespaced: true,
  hasStatus: false,
  schema: withObjectHeader(struct({}, { spec: specSchema, status: freeForm })),
};

function specIn(sent: unknown, name: string) {
  const { spec } = admit(TokenRequest, sent).object;
  const refuse = (field: string, message: string) => invalid(TokenRequest, name, [{ field: `spec.${field}`, message }]);
  const isDefaulted = objectAt(spec)?.expirationSeconds === undefined;
  const expirationSeconds = isDefaulted ? USUAL_SECONDS : (numberAt(spec, 'expirationSeconds') ?? Infinity);
  if (expirationSeconds < MIN_SECONDS || expirationSeconds > MAX_SECONDS) {
    throw refuse('expirationSeconds', `must be from ${MIN_SECONDS} to ${MAX_SECONDS}`);
  }
  const bound = objectAt(spec, 'boundObjectRef');
  if (bound && (bound.kind !== 'Secret' || !bound.name)) {
    throw refuse('boundObjectRef', 'must name a Secret, since no pod or node runs here');
  }
  const audiences = listAt(spec, 'audiences').map(String);
  return { audiences: audiences.length > 0 ? audiences : [API_AUDIENCE], expirationSeconds, boundObjectRef: bound };
}

const named = (object: KubeObject): AccountClaims['account'] => ({ name: object.metadata.name, uid: uidOf(object) });

export function tokenRequests(
  { objects, clock }: ServerPorts,
  { authorizer, accountTokens }: Auth,
): FastifyPluginAsync {
  async function existing(kind: Kind, name: ObjectName, uid?: string): Promise<KubeObject> {
    const found = await objects.get(kind, name);
    if (!found || isTerminating(found)) throw notFound(kind, name.name);
    if (uid && uid !== uidOf(found)) throw new FlotillaError('Conflict', `${kind.kind} "${name.name}" has another uid`);
    return found;
  }

  return (server) => {
    server.post<{ Params: Required<ObjectName> }>(
      '/api/v1/namespaces/:namespace/serviceaccounts/:name/token',
      async ({ params: { namespace, name }, url, headers, body, access }, reply) => {
        const spec = specIn(decodeBody(bodyOf({ headers, body }), TOKEN_REQUEST), name);
        const isDry = isDryRun(parseRoute(url).query.getAll('dryRun'));
        if (isDry) access.noteDryRun();

        const account = named(await existing(builtIn.ServiceAccount, { namespace, name }));
        checkTokenEscalation(authorizer, access.caller, { namespace, name });
        const [secretName, uid] = ['name', 'uid'].map((field) => stringAt(spec.boundObjectRef, field));
        const secret = secretName
          ? named(await existing(builtIn.Secret, { namespace, name: secretName }, uid))
          : undefined;
        const from = Math.floor(clock.now() / 1000);
        const life = { from, until: from + spec.expirationSeconds };
        const token = isDry ? '' : accountTokens.sign({ namespace, account, secret, audiences: spec.audiences, life });
        const status = { token, expirationTimestamp: timestamp(life.until * 1000) };
        const { apiVersion, kind } = TokenRequest;
        return sendJson(reply, { code: 201, body: { apiVersion, kind, metadata: { namespace, name }, spec, status } });
      },
    );
    return Promise.resolve();
  };
}
