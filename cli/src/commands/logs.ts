import { once } from 'node:events';
import { listAt, own, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { throughProxy } from '../client/member.ts';
import { findPods, type MemberPod, type PodOptions, reportFailure } from '../client/pods.ts';
import { withQuery } from '../client/query.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseCount, parseInterval } from '../command-line/parsers.ts';
import { paint } from '../terminal/output.ts';
import { podFlags } from './flags.ts';

interface LogOptions extends PodOptions {
  readonly container?: string;
  readonly follow?: boolean;
  readonly previous?: boolean;
  readonly timestamps?: boolean;
  readonly tail?: number;
  /** In milliseconds. */
  readonly since?: number;
}

const defaultContainerOf = (pod: KubeObject) =>
  own(pod.metadata.annotations, 'kubectl.kubernetes.io/default-container') ??
  stringAt(listAt(pod, 'spec', 'containers')[0], 'name');

function pathToLog(
  { cluster, pod }: MemberPod,
  { container, follow, previous, timestamps, tail, since }: LogOptions,
): string {
  const sinceSeconds = since && Math.ceil(since / 1000);
  const query = {
    container: container ?? defaultContainerOf(pod),
    follow,
    previous,
    timestamps,
    tailLines: tail === Infinity ? undefined : tail,
    sinceSeconds,
  };
  return throughProxy(cluster, withQuery(`${pathOf(builtIn.Pod, pod.metadata)}/log`, query));
}

/** Each line is headed by its cluster and pod. Logs are printed one after another, or with `follow` as they come. */
async function showLogs(words: string[], options: LogOptions): Promise<void> {
  const { api, pods } = await findPods(words, options);
  async function printLog(one: MemberPod): Promise<void> {
    const source = `${one.cluster}/${one.pod.metadata.name}`;
    try {
      for await (const line of api.lines(pathToLog(one, options))) {
        if (!process.stdout.write(`${paint('cyan', `[${source}]`)} ${line}\n`)) await once(process.stdout, 'drain');
      }
    } catch (error) {
      reportFailure(source, error);
    }
  }
  if (options.follow) await Promise.all(pods.map(printLog));
  else for (const one of pods) await printLog(one);
}

export const logsCommand: CommandSpec = {
  usage: 'logs <kind/name...>',
  description: "print the logs of a workload's pods across clusters",
  flags: [
    flag('-c, --container <name>', "the container (default: the pod's first)"),
    flag('-f, --follow', 'go on printing what these pods log'),
    flag('-p, --previous', "the log of the container's last run"),
    flag('--tail <lines>', "only so many of each pod's last lines; -1 is all", (text) =>
      text === '-1' ? Infinity : parseCount(text),
    ),
    flag('--since <duration>', 'only what is newer, such as 5m', parseInterval),
    flag('--timestamps', 'head each line with its time'),
    ...podFlags,
  ],
  examples: ['deployment/web -n shop --tail 20 -f'],
  run: showLogs,
};
