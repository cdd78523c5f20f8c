import { existsSync } from 'node:fs';
import { authorityIdOf, certificatesIn, FlotillaError, phaseOf, type Rotation } from '@flotilla/base';
import { Argument } from 'commander';
import { Api, poll } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import { kubeconfigFlags, outputFlag } from '../../command-line/client-flags.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag, flag } from '../../command-line/flag.ts';
import { type OutputOptions, print, printable } from '../../terminal/output.ts';
import { type CredentialFiles } from '../credentials.ts';
import { secretFlags } from '../flags.ts';
import { kubeconfigPath } from '../kubeconfig.ts';
import { readRotationFiles, type RotationFiles } from './files.ts';
import {
  type Local,
  NEXT_STEP,
  type Obstacle,
  obstaclesTo,
  PHASE_AFTER,
  type Step,
  type Subject,
  SUBJECTS,
} from './plan.ts';

const POLL_INTERVAL_MS = 1000;

interface Options extends CredentialFiles, KubeconfigChoice {
  /** In milliseconds. */
  readonly unusedFor?: number;
}

/** The data directory's own kubeconfig is that of the control plane whose files these are. */
function openApi({ dataDir, kubeconfig, context }: Options): Promise<Api> {
  const own = kubeconfigPath(dataDir);
  return Api.open({ context, kubeconfig: kubeconfig ?? (!context && existsSync(own) ? own : undefined) });
}

const localOf = ({ path, ids }: RotationFiles, api: Api, { unusedFor = 0 }: Options): Local => ({
  path,
  ids,
  trusted: certificatesIn(api.endpoint.ca ?? '').map(authorityIdOf),
  unusedForMs: unusedFor,
});

const bulleted = (obstacles: readonly Obstacle[]) => obstacles.map(({ message }) => `  - ${printable(message)}`);

function describe(subject: Subject, { current, next, previous }: Rotation<string>): string {
  const [noun, verb] = subject === 'ca' ? ['Authority', 'signs'] : ['Key', 'encrypts'];
  return [
    `${noun} ${current} ${verb}.`,
    ...(next ? [`${next} is next, and is already accepted.`] : []),
    ...previous.map((id) => `${id} is old, and is still accepted.`),
  ].join(' ');
}

const ADVICE: Record<Subject, Partial<Record<Step, string>>> = {
  ca: {
    start: 'ca.crt now has both. Give it to every client before the last step.',
    switch:
      'Agents and token Secrets are renewed by themselves. Replace client certificates, and tokens kept elsewhere.',
    finish: 'Give clients ca.crt again, so that they stop trusting the old one. Keep a new copy of the credentials.',
  },
  'encryption-key': {
    start: 'Keep a copy of the key file now: after the next step, the store and new backups need the new key.',
    finish:
      'The old key stays in the file as "retired", for restoring earlier backups. Delete its line when they are gone.',
  },
};

async function readForStep(step: Step, subject: Subject, options: Options) {
  const files = await readRotationFiles(subject, options);
  const phase = phaseOf(files.ids);
  if (step !== NEXT_STEP[phase] && phase !== PHASE_AFTER[step]) {
    throw new FlotillaError('BadRequest', `the next step is: flotilla rotate ${NEXT_STEP[phase]} ${subject}`);
  }
  return { files, isTaken: phase === PHASE_AFTER[step] };
}

async function waitUntilSafe(
  step: Step,
  subject: Subject,
  options: Options & { readonly wait: number },
): Promise<void> {
  const api = await openApi(options);
  let [obstacles, shown]: [Obstacle[], string] = [[], ''];
  async function isSafe(): Promise<boolean> {
    const { files, isTaken } = await readForStep(step, subject, options);
    obstacles = isTaken ? [] : obstaclesTo(subject, localOf(files, api, options), await api.ask('rotation', {}));
    const reasons = obstacles.map(({ reason }) => reason).join();
    if (reasons && reasons !== shown && options.wait > 0) {
      console.error(['Waiting:', ...bulleted(obstacles)].join('\n'));
    }
    shown = reasons;
    return obstacles.length === 0;
  }
  if (await poll(options.wait, isSafe, POLL_INTERVAL_MS).finally(() => api.close())) return;
  const advice = 'Nothing was changed. Run this again later. With --force, what is listed may stop working.';
  throw new FlotillaError('Conflict', [`it is not yet safe to ${step}:`, ...bulleted(obstacles), advice].join('\n'));
}

const takeStep =
  (step: Step) =>
  async (subject: Subject, options: Options & { readonly wait: number; readonly force?: boolean }): Promise<void> => {
    if (!(await readForStep(step, subject, options)).isTaken && !options.force) {
      await waitUntilSafe(step, subject, options);
    }
    const { files, isTaken } = await readForStep(step, subject, options);
    await files.take(step);
    const { ids } = await readRotationFiles(subject, options);
    const lines = [
      describe(subject, ids),
      isTaken ? 'Nothing was left to do in this step.' : ADVICE[subject][step],
      !isTaken && `${files.path} has changed. If the services mount the credentials from a Secret, update that.`,
      step !== 'finish' && `Next: flotilla rotate ${NEXT_STEP[phaseOf(ids)]} ${subject}`,
    ];
    console.log(lines.filter(Boolean).join('\n'));
  };

async function status(options: Options & OutputOptions): Promise<void> {
  const all = await Promise.all(
    SUBJECTS.map(async (subject) => ({ subject, files: await readRotationFiles(subject, options) })),
  );
  const api = await openApi(options);
  const facts = await api.ask('rotation', {}).finally(() => api.close());
  const rotations = all.map(({ subject, files }) => ({
    subject,
    phase: phaseOf(files.ids),
    ...files.ids,
    retired: files.retired,
    obstacles: obstaclesTo(subject, localOf(files, api, options), facts),
  }));
  print({ rotations }, options, () =>
    rotations.map(({ subject, phase, retired, obstacles, ...ids }) =>
      [
        `${subject}: ${describe(subject, ids)}`,
        ...retired.map(({ id, time }) => `  ${id} is retired. Backups from before ${printable(time)} may need it.`),
        `  ${obstacles.length > 0 ? 'Not yet safe' : 'Safe now'}: flotilla rotate ${NEXT_STEP[phase]} ${subject}`,
        ...bulleted(obstacles),
      ].join('\n'),
    ),
  );
}

const placeFlags = [...secretFlags.filter(({ long }) => long !== '--redis-password-file'), ...kubeconfigFlags];
const unusedForFlag = durationFlag('--unused-for', 'how long no user may have used the old authority', 60 * 60_000);

const stepCommand = (step: Step, description: string): CommandSpec => ({
  usage: step,
  description,
  arguments: [new Argument('<what>').choices(SUBJECTS)],
  flags: [
    durationFlag('--wait', 'how long to wait until the step is safe', 3 * 60_000),
    flag('--force', 'take the step without asking the control plane whether it is safe'),
    ...(step === 'finish' ? [unusedForFlag] : []),
    ...placeFlags,
  ],
  examples: SUBJECTS,
  run: takeStep(step),
});

export const rotateCommand: CommandSpec = {
  usage: 'rotate',
  description: 'replace the certificate authority or the encryption key while the services run',
  examples: ['status', 'start ca'],
  subcommands: [
    stepCommand('start', 'make a new one, which the services accept and do not yet use'),
    stepCommand('switch', 'use the new one, once every replica has it'),
    stepCommand('finish', 'drop the old one, once nothing needs it'),
    {
      usage: 'status',
      description: 'show how far each rotation is, and what its next step waits for',
      flags: [unusedForFlag, outputFlag(), ...placeFlags],
      examples: ['', '-o json'],
      run: status,
    },
  ],
};
