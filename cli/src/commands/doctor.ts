import type { Replies } from '@flotilla/api';
import { certificatesIn, exactTimestamp, FlotillaError } from '@flotilla/base';
import { listAt } from '@flotilla/base/json';
import {
  addLocalFacts,
  type CertificateFacts,
  certificateFacts,
  type Check,
  type CheckState,
  mostSevere,
  leastOffsetMs,
  unanswered,
} from '@flotilla/doctor';
import type { Endpoint } from '@flotilla/kube-client';
import { Api } from '../client/api.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { type OutputOptions, paint, print, printable, type Style } from '../terminal/output.ts';
import { kubeconfigFlags, outputFlag } from './flags.ts';

/** The api takes at most 3 s for Redis, and 15 s for the members. */
const TIMEOUT_MS = 25_000;
const MIN_TEXT_WIDTH = 40;

const OUTCOMES: Record<CheckState, { exitCode: number; style: Style; count: string }> = {
  Failed: { exitCode: 3, style: 'red', count: 'failed' },
  Warning: { exitCode: 4, style: 'yellow', count: 'with warnings' },
  Unknown: { exitCode: 4, style: 'cyan', count: 'could not be checked' },
  Passed: { exitCode: 0, style: 'green', count: 'passed' },
};

function certificatesOf({ ca, clientCertificate }: Endpoint): CertificateFacts[] {
  const read = (role: CertificateFacts['role'], pem = '') =>
    certificatesIn(pem).map((one) => {
      try {
        return certificateFacts(role, one);
      } catch (cause) {
        throw new FlotillaError('BadRequest', 'the kubeconfig has a certificate that cannot be read', { cause });
      }
    });
  // A bundle may keep an old authority beside its successor.
  const [latest] = read('kubeconfig-authority', ca).sort((a, b) => b.expiresAt - a.expiresAt);
  return [latest, read('kubeconfig-user', clientCertificate?.cert)[0]].filter((one) => one !== undefined);
}

async function askControlPlane(api: Api): Promise<{ checks: Check[]; clockOffsetMs?: number }> {
  const askedAt = Date.now();
  try {
    const reply = await api.read('/admin/v1/doctor', TIMEOUT_MS);
    if (listAt(reply, 'checks').length === 0) throw new FlotillaError('NotFound', 'the answer has no checks');
    const { checks, time, durationMs } = reply as Replies['doctor'];
    return { checks, clockOffsetMs: -leastOffsetMs(Date.parse(time), askedAt + durationMs, Date.now()) };
  } catch (error) {
    return { checks: unanswered(api.endpoint.server, error) };
  }
}

/** A command in backticks stays on one line, so that it can be copied. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/(`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function describeChecks(checks: readonly Check[]): string {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, findings }) =>
    findings.flatMap(({ state, message, advice }) => {
      const start = `${state.padEnd(7)}  ${name.padEnd(nameWidth)}  `;
      const width = process.stdout.isTTY ? Math.max(process.stdout.columns - start.length, MIN_TEXT_WIDTH) : Infinity;
      const texts = [
        ...wrap(printable(message), width),
        ...wrap(advice ?? '', width).map((line) => paint('dim', line)),
      ];
      return (
        paint(OUTCOMES[state].style, state) + start.slice(state.length) + texts.join(`\n${' '.repeat(start.length)}`)
      );
    }),
  );
  return lines.join('\n');
}

function summarize(checks: readonly Check[]): string {
  const counts = Object.entries(OUTCOMES).flatMap(([state, { count }]) => {
    const { length } = checks.filter((check) => check.state === state);
    return length > 0 ? `${length} ${count}` : [];
  });
  const isWhole = checks.some(({ name, state }) => name === 'api' && state === 'Passed');
  return `Checks: ${counts.join(', ')}.${isWhole ? '' : ' The others need an answer from the api.'}`;
}

async function doctor(options: KubeconfigChoice & OutputOptions): Promise<void> {
  const api = await Api.open(options);
  const certificates = certificatesOf(api.endpoint);
  const { checks: theirs, clockOffsetMs } = await askControlPlane(api).finally(() => api.close());
  const checks = addLocalFacts(theirs, { now: Date.now(), certificates, clockOffsetMs });
  const state = mostSevere(checks);
  print({ state, time: exactTimestamp(Date.now()), checks }, options, () => [
    describeChecks(checks),
    summarize(checks),
  ]);
  process.exitCode = OUTCOMES[state].exitCode;
}

export const doctorCommand: CommandSpec = {
  usage: 'doctor',
  description: 'check Redis, services, certificates, clocks, members and agents, and say what to do',
  flags: [outputFlag(), ...kubeconfigFlags],
  examples: ['', '-o json'],
  run: doctor,
};
