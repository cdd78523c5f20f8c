import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.ts';

/** What axe objects to, in light and in dark. */
async function violationsOn(page) {
  await page.evaluate(axe.source);
  const violations = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const results = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
    for (const { id, nodes } of results.violations) {
      violations.push(...nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`));
    }
  }
  return violations;
}

/** The text that a phone's screen cuts off. A region that scrolls by itself may be wider. */
async function cutOffOnPhone(page) {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  const cutOff = await page.locator('body *').evaluateAll((elements) =>
    elements
      .filter((element) => element.checkVisibility() && !element.closest('.unseen, svg, option'))
      .filter((element) => {
        const { overflowX } = element.ownerDocument.defaultView.getComputedStyle(element);
        const isClipped = ['hidden', 'clip'].includes(overflowX) && element.scrollWidth > element.clientWidth + 1;
        const sticksOut = element.getBoundingClientRect().right > 391 && !element.parentElement.closest('.scroller');
        return element.textContent.trim() && (isClipped || sticksOut);
      })
      .map((element) => element.outerHTML.slice(0, 120)),
  );
  await page.setViewportSize(before);
  return cutOff;
}

/** Gives a function that opens a page. Each fails its test if it throws, or asks any other server for anything. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async function open(link, options) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return Object.assign(page, {
      visit: (hash) => page.goto(link.split('#')[0] + hash),
      passesAxe: async () => expect(await violationsOn(page)).toEqual([]),
      fitsPhone: async () => expect(await cutOffOnPhone(page)).toEqual([]),
      /** Its text, with each run of white space as one space. */
      reads: (locator) =>
        expect.poll(async () => (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' ').trim()),
    });
  };
}
