// The words for a workload that is well, or waits only for a service.
import type { Step } from '@flotilla/assess';
import { command, listed, nameOf, typed, withFullStop } from './phrases.ts';
import type { Wording } from './wording.ts';

function describeStep(step: Step): { task: string; summary: string } {
  switch (step.action) {
    case 'Snapshot':
      return { task: 'take in its latest edit', summary: 'it is being bound' };
    case 'Claim':
      return { task: `apply ${nameOf(step.policy)} to it`, summary: 'it is being bound' };
    case 'Schedule':
      return { task: 'place it', summary: 'it is being placed' };
    case 'Dispatch':
      return { task: 'send its endpoints to its consumers', summary: 'its endpoints are being sent' };
    case 'Render':
      return { task: `make its manifest for ${listed(step.clusters)}`, summary: 'it is being sent' };
    case 'Send':
      return { task: `send it to ${listed(step.clusters)}`, summary: 'it is being sent' };
  }
}

export const PROGRESS_WORDING = {
  Healthy: ({ clusters }) => ({
    summary: clusters.length > 0 ? `it is healthy on ${listed(clusters)}` : 'it has no replicas',
    message: `It is healthy on ${listed(clusters) || 'no cluster'}.`,
  }),
  InProgress: ({ step }) => {
    const { task, summary } = describeStep(step);
    return { summary, message: `The ${step.service} service is about to ${task}.` };
  },
  ServiceDown: ({ step }) => ({
    summary: `the ${step.service} service is not running`,
    message: `The ${step.service} service has to ${describeStep(step).task}, and it is not running.`,
    advice: `Start it: ${typed(`flotilla serve ${step.service}`)}.`,
  }),
  NotDispatched: ({ message }, workload) => ({
    summary: 'not every consumer has its endpoints',
    message: `Not every consumer has its present endpoints. ${withFullStop(message)}`,
    advice: `${command('explain', { ...workload, kind: 'mcs' })} says more.`,
  }),
} satisfies Partial<Wording>;
