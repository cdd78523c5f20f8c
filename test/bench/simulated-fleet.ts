// Many members that cost little: the simulation's, behind one HTTPS server. A request's token says which it is for.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { createCredentials, issueServerCertificate } from '@flotilla/auth';
import { Scope, systemEnvironment } from '@flotilla/base';
import { chanceFrom } from '../simulation/chance.ts';
import { Member } from '../simulation/member.ts';

const STATUS_CODES = { NotFound: 404, AlreadyExists: 409, Conflict: 409 };

async function answer(member, request, response) {
  const { method, url } = request;
  response.setHeader('content-type', 'application/json');
  if (!url.includes('watch=true')) {
    const body = request.headers['content-length'] > 0 ? await json(request) : undefined;
    return response.end(JSON.stringify(member.serve(method, url, body)));
  }
  const scope = new Scope();
  response.on('close', scope.end).flushHeaders();
  const timer = setTimeout(scope.end, new URLSearchParams(url).get('timeoutSeconds') * 1000);
  try {
    for await (const event of member.watch(url, scope.signal)) response.write(`${JSON.stringify(event)}\n`);
  } catch (error) {
    if (!scope.ended()) throw error;
  }
  clearTimeout(timer);
  response.end();
}

/** `onWrite` is called for each request that is not a read, once it has been carried out. */
export async function simulatedFleet({ defer }, size, onWrite = () => undefined, MemberClass = Member) {
  const { authority } = await createCredentials();
  const chance = chanceFrom(1);
  const members = Array.from({ length: size }, (_, index) => new MemberClass(index, systemEnvironment.clock, chance));
  const server = createServer(
    { ...(await issueServerCertificate(authority)), keepAliveTimeout: 60_000 },
    (request, response) => {
      answer(members[request.headers.authorization.split('-')[1]], request, response).then(
        () => request.method !== 'GET' && onWrite(request),
        ({ code, message }) =>
          response.writeHead(STATUS_CODES[code] ?? 500).end(JSON.stringify({ reason: code, message })),
      );
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const endpoint = { server: `https://127.0.0.1:${server.address().port}`, ca: authority.cert };
  return members.map(({ name }) => ({ ...endpoint, token: `member-${name}` }));
}

export async function countedFleet(bench, size) {
  const [writes, written] = [[], new EventEmitter()];
  let copiesMade = 0;
  const members = await simulatedFleet(bench, size, ({ method, url }) => {
    if (method === 'POST' && url.endsWith('/deployments')) copiesMade++;
    writes.push(url);
    written.emit('write');
  });
  return {
    members,
    /** The path of each write to a member. */
    writes,
    copiesMade: () => copiesMade,
    async untilMembers(condition) {
      while (!condition()) await once(written, 'write', { signal: AbortSignal.timeout(120_000) });
    },
  };
}
