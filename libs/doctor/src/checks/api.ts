import { hasCode, messageOf } from '@flotilla/base';
import type { Check } from '../diagnose.ts';
import { failed, type Finding, unknown } from '../finding.ts';
import { redisUnreachable } from './redis.ts';

const UNREACHABLE_ADVICE =
  'Check that the api runs, and read its log: it exits at its start if it cannot use Redis. In Kubernetes no pod is ' +
  'ready while Redis is down, so ask from inside one: ' +
  '`kubectl exec deploy/flotilla-api -- flotilla doctor --kubeconfig /var/lib/flotilla/kubeconfig`.';

function findingFor(server: string, error: unknown): Finding {
  const cause = messageOf(error);
  if (hasCode(error, 'Unauthorized')) {
    return failed(
      'CredentialRefused',
      `${server} refuses the kubeconfig's credential: ${cause}.`,
      'Get a new token with `flotilla token create`, or use the kubeconfig in the data directory.',
    );
  }
  if (hasCode(error, 'Forbidden')) {
    return unknown(
      'Forbidden',
      `${server} answers, and you may not run its checks: ${cause}.`,
      'Ask for `get` on the nonResourceURL `/admin/v1/doctor`, and `list` on clusters.',
    );
  }
  if (hasCode(error, 'NotFound')) {
    return unknown(
      'NotServed',
      `${server} answers, and has no checks to run.`,
      'Check that the kubeconfig is that of the control plane and not of a member. If it is, upgrade the control plane.',
    );
  }
  if (hasCode(error, 'InternalError')) {
    const advice = "Read the api's log, and that of any proxy in front of it.";
    return failed('ApiFailed', `${server} answers with an error: ${cause}.`, advice);
  }
  if (/certificate/i.test(cause)) {
    return failed(
      'CertificateRefused',
      `The certificate of ${server} is not trusted: ${cause}.`,
      "Check this machine's clock, that the kubeconfig has the current `ca.crt`, and that its host is among `--tls-names`.",
    );
  }
  return failed('ApiUnreachable', `${server} does not answer: ${cause}.`, UNREACHABLE_ADVICE);
}

/** What can be told from the error that came in place of the api's checks. */
export function unanswered(server: string, error: unknown): Check[] {
  // Any credential but the admin's is looked up in Redis.
  const isRedisDown = /^Redis\b/.test(messageOf(error));
  const finding = isRedisDown ? redisUnreachable(messageOf(error)) : findingFor(server, error);
  return [{ name: isRedisDown ? 'redis' : 'api', state: finding.state, findings: [finding] }];
}
