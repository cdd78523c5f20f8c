import { expect, test } from 'vitest';
import { redisWith, scratchDirectory, started } from '../redis/rig.ts';
import * as make from '../support/objects.ts';
import { useBrowser } from './browser.ts';

const open = useBrowser();

test('the doctor page says what is wrong and what to do, and checks again on request', async () => {
  const { url, servers } = await redisWith();
  const { consoleLink, control } = await started(scratchDirectory(), ['--redis', url]);
  const page = await open(consoleLink);
  const row = (name) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name }) });
  await page.getByRole('link', { name: 'Doctor' }).click();
  await page.reads(row("Redis's durability")).toMatch(/Passed Each write is synced/);

  await servers[0].call('CONFIG', 'SET', 'appendfsync', 'everysec');
  await control.create(make.cluster('a-cluster-in-a-far-region-with-a-long-name', { syncMode: 'Push' }));
  await page.getByRole('button', { name: 'Check again' }).press('Enter');
  await page.reads(row("Redis's durability")).toMatch(/Warning appendfsync is everysec.*CONFIG SET appendfsync always/);
  expect(await row('Rights on members').innerText()).toContain('Could not check');
  await page.passesAxe();
  await page.fitsPhone();
});
