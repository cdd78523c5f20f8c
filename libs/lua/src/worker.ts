// The thread on which scripts run. It says when it has started, and then answers each job with its outcome.
import { parentPort } from 'node:worker_threads';
import { Engine, type Job } from './engine.ts';

let engine = Engine.load();

async function run(job: Job): Promise<void> {
  const outcome = (await engine).run(job);
  if ('fault' in outcome && outcome.exhausted) engine = Engine.load();
  parentPort?.postMessage(outcome);
}

parentPort?.on('message', (job: Job) => void run(job));
await engine;
parentPort?.postMessage('started');
