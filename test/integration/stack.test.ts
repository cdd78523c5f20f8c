// One stack, driven from outside. It is made of containers where a Docker engine answers, and otherwise of processes.
import { afterAll, beforeAll, describe } from 'vitest';
import { adminQueries } from './admin-queries.ts';
import { composeStack, hasDocker } from './compose-stack.ts';
import { containerSetup } from './container-setup.ts';
import { foundingBehaviours } from './founding-behaviours.ts';
import { grpcSurface } from './grpc-surface.ts';
import { processStack } from './process-stack.ts';
import { recovery } from './recovery.ts';

const STACKS = { containers: composeStack, processes: processStack };
const chosen = process.env.FLOTILLA_TEST_STACK ?? (hasDocker() ? 'containers' : 'processes');
if (!Object.hasOwn(STACKS, chosen)) throw new Error('FLOTILLA_TEST_STACK must be containers or processes');

/** The first build of the image downloads every package. */
const STARTUP_TIMEOUT_MS = 900_000;

describe(`the services as separate ${chosen}`, () => {
  let stack;
  beforeAll(async () => {
    process.stdout.write(`The integration tests run against the services as separate ${chosen}.\n`);
    stack = await STACKS[chosen]();
    await stack.up();
  }, STARTUP_TIMEOUT_MS);
  afterAll(() => stack?.dispose());

  describe('the founding behaviours', () => foundingBehaviours(() => stack));
  describe('gRPC', () => grpcSurface(() => stack));
  describe('admin queries', () => adminQueries(() => stack));
  if (chosen === 'containers') describe('the containers', () => containerSetup(() => stack));
  describe('recovery', { timeout: 180_000 }, () => recovery(() => stack));
});
