// An open page, while its control plane is suspended, loses its store and is restarted.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { PrivateRedis } from '@flotilla/store';
import { connect } from '@flotilla/store/testing';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';
import { useBrowser } from './browser.ts';

const open = useBrowser();
const directory = temporaryDirectory();
let plane;
beforeAll(async () => {
  plane = await up(directory.path);
  await plane.control.create(make.deployment('default', 'web', 1));
});
afterAll(() => plane.stop().then(directory.remove));

async function openWorkloads() {
  const page = await open(plane.consoleLink);
  await page.visit('#/workloads');
  await page.reads(page.getByRole('rowheader')).toContain('web');
  await page.reads(page.getByRole('banner')).toContain('Live');
  return page;
}

async function followsChanges(page) {
  await page.reads(page.getByRole('banner')).toContain('Live');
  await page.reads(page.getByRole('main')).not.toContain('Not connected');
  const name = make.uniqueName();
  await plane.control.create(make.deployment('default', name, 1));
  await page.reads(page.getByRole('rowheader')).toContain(name);
}

test.each([
  ['server', () => plane.pid, 'The control plane does not answer.'],
  ['store', () => plane.redisPid(), 'The server is running, but its store does not answer.'],
])("a suspended %s is shown with the data's age, and the page recovers by itself", async (_part, pidOf, cause) => {
  const page = await openWorkloads();
  await page.waitForResponse('**/admin/v1/changes?*');
  process.kill(pidOf(), 'SIGSTOP');
  try {
    await page.reads(page.getByRole('alert')).toBe(`Not connected. ${cause}`);
    await page.reads(page.getByRole('banner')).toContain('Not connected');
    await page.reads(page.getByRole('main')).toMatch(/This page is from \d+ seconds ago .* web Deployment/);
    await page.passesAxe();
    // The rows that it has are no answer to another question.
    await page.getByRole('searchbox').fill('cart');
    await page.reads(page.getByRole('rowheader')).toBe('');
    await page.getByRole('searchbox').fill('');
  } finally {
    process.kill(pidOf(), 'SIGCONT');
  }
  await followsChanges(page);
});

test('every page warns of a full store, until it has room again', async () => {
  const page = await openWorkloads();
  const redis = await connect((await PrivateRedis.find(join(directory.path, 'redis'))).url);
  onTestFinished(() => redis.disconnect());
  await redis.config('SET', 'maxmemory', 1);
  await page.reads(page.getByRole('main')).toMatch(/^Redis has reached its maxmemory .* web Deployment/);
  await page.passesAxe();
  await redis.config('SET', 'maxmemory', 0);
  await page.reads(page.getByRole('main')).not.toContain('maxmemory');
});

test('a restart keeps the address and an open tab carries on, unless the port has been taken', async () => {
  const page = await openWorkloads();
  const { port } = new URL(plane.consoleLink);
  await plane.stop();
  await page.reads(page.getByRole('alert')).toContain('Not connected');
  plane = await up(directory.path);
  expect(new URL(plane.consoleLink).port).toBe(port);
  expect(plane.output()).not.toContain('new address');
  await followsChanges(page);

  await page.close();
  await plane.stop();
  const squatter = createServer().listen(Number(port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  plane = await up(directory.path);
  expect(new URL(plane.consoleLink).port).not.toBe(port);
  expect(plane.output()).toContain(`The console has a new address, because its last port, ${port}, is in use.`);
});
