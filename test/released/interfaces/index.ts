import { join } from 'node:path';
import { temporaryDirectory, up } from '../../support/flotilla.ts';
import { describeAdminApi } from './admin-api.ts';
import { describeChart } from './chart.ts';
import { describeCommands } from './commands.ts';
import { describeCompose } from './compose.ts';
import { describeMetrics } from './metrics.ts';
import { describeResources } from './resources.ts';

export const commandIn = (checkout) => join(checkout, 'dist/flotilla.mjs');

const whileUp = (describe) => async (checkout) => {
  const directory = temporaryDirectory();
  let running;
  try {
    running = await up(directory.path, [], {}, [], commandIn(checkout));
    return await describe(running);
  } finally {
    await running?.stop();
    directory.remove();
  }
};

/** Each takes a built checkout, and returns lines for `breakingChanges`. */
export const INTERFACES = {
  commands: (checkout) => describeCommands(commandIn(checkout)),
  'admin-api': whileUp(describeAdminApi),
  resources: whileUp(describeResources),
  metrics: whileUp(describeMetrics),
  chart: describeChart,
  compose: describeCompose,
};
