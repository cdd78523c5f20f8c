// Reads from one member for an admin query, as the caller. The member's RBAC has the last word.
import { CONSOLE_USER } from '@flotilla/auth';
import { FlotillaError, hasCode, withTimeout } from '@flotilla/base';
import { tryParseJson } from '@flotilla/base/json';
import { errorFromStatus } from '@flotilla/kube-client';
import type { RequestAccess } from '@flotilla/kube-server';
import type { Ports } from '@flotilla/runtime';
import { replyBudgets } from '../fleet-view/budget.ts';
import { clusterProxyAction, type MemberPath, type MemberProxy } from '../members/proxy.ts';

const TIMEOUT_MS = 8000;
const MAX_REPLY_BYTES = 8 << 20;
const MAX_REPLICA_BYTES = 64 << 20;

export interface MemberReader {
  text(from: MemberPath): Promise<string>;
  json(from: MemberPath): Promise<unknown>;
}

/** Any other status would be taken for this server's own: a member's 401 does not mean that the caller is signed out. */
function refusalBy(cluster: string, code: number, text: string, { caller }: RequestAccess): FlotillaError {
  const { code: reason, message } = errorFromStatus(code, tryParseJson(text));
  const advice =
    code === 403 && caller.isConsoleReader
      ? `. Sign in with \`flotilla console\`, or have ${cluster} let the user ${CONSOLE_USER} read pods`
      : '';
  return new FlotillaError(
    [400, 403, 404].includes(code) ? reason : 'ServiceUnavailable',
    `${cluster}: ${message}${advice}`,
  );
}

export function memberReaders({ clock, tasks }: Ports<'clock' | 'tasks'>, proxy: MemberProxy) {
  const newBudget = replyBudgets(MAX_REPLY_BYTES, MAX_REPLICA_BYTES);

  async function read(from: MemberPath, access: RequestAccess, signal: AbortSignal): Promise<string> {
    const budget = newBudget();
    try {
      const request = { method: 'GET', headers: { accept: 'application/json, */*' }, signal };
      const { statusCode, body } = await proxy.request(from, access.caller, request);
      const text = (await budget.read(body)).toString();
      if (statusCode !== 200) throw refusalBy(from.cluster, statusCode, text, access);
      return text;
    } catch (cause) {
      const failure = (what: string) => new FlotillaError('ServiceUnavailable', `${from.cluster} ${what}`, { cause });
      if (signal.aborted) throw failure(`did not answer within ${TIMEOUT_MS / 1000} s`);
      if (hasCode(cause, 'RequestEntityTooLarge')) throw failure(`sent more than ${MAX_REPLY_BYTES >> 20} MiB`);
      throw cause instanceof FlotillaError ? cause : failure('broke off its answer');
    } finally {
      budget.release();
    }
  }

  return (access: RequestAccess): MemberReader => {
    function text(from: MemberPath): Promise<string> {
      const action = clusterProxyAction('get', from.cluster);
      access.note(action);
      // The console's link may not use the proxy, which would show it whole objects. These queries show only chosen fields.
      if (!access.caller.isConsoleReader) access.require(action);
      return withTimeout(clock, TIMEOUT_MS, tasks.signal, (signal) => read(from, access, signal));
    }
    return {
      text,
      async json(from) {
        const body = tryParseJson(await text(from));
        if (body === undefined) throw new FlotillaError('ServiceUnavailable', `${from.cluster} did not answer in JSON`);
        return body;
      },
    };
  };
}
