import { expect, test } from 'vitest';
import { environmentProxyFor } from './environment-proxy.ts';

const HTTPS_PROXY = 'http://proxy.test:3128';

test.each([
  [{ HTTPS_PROXY }, 'https://api.test', HTTPS_PROXY],
  [{ https_proxy: 'proxy.test:3128' }, 'https://api.test', HTTPS_PROXY],
  [{ HTTPS_PROXY: 'socks5h://proxy.test:1080' }, 'https://api.test', 'socks5://proxy.test:1080'],
  [{ HTTPS_PROXY }, 'http://api.test', undefined],
  [{ HTTP_PROXY: HTTPS_PROXY }, 'http://api.test', HTTPS_PROXY],
  [{ HTTP_PROXY: HTTPS_PROXY }, 'https://api.test', undefined],
])('with %j, %s goes through %s', (variables, server, proxy) => {
  expect(environmentProxyFor(server, variables)).toBe(proxy);
});

test.each([
  ['', 'localhost:6443', true],
  ['', '127.0.0.2', true],
  ['', '[::1]:6443', true],
  ['*', 'api.test', true],
  ['other.test, API.test', 'api.test', true],
  ['api.test', 'east.api.test', true],
  ['api.test', 'myapi.test', false],
  ['.api.test', 'api.test', false],
  ['*.api.test', 'east.api.test', true],
  ['api.test:443', 'api.test', true],
  ['api.test:443', 'api.test:6443', false],
  ['10.0.0.0/8', '10.1.2.3:6443', true],
  ['10.0.0.0/8', '11.1.2.3', false],
  ['10.0.0.0/99', '10.0.0.0', false],
  ['10.1.2.3:6443', '10.1.2.3:6443', true],
  ['fd00::/8', '[fd00::1]', true],
  ['[fd00::1]:6443', '[fd00::1]:6443', true],
])('NO_PROXY=%s leaves out %s: %s', (NO_PROXY, host, isDirect) => {
  expect(environmentProxyFor(`https://${host}`, { HTTPS_PROXY, NO_PROXY })).toBe(isDirect ? undefined : HTTPS_PROXY);
});

test('a proxy of an unknown type is refused, without showing its password', () => {
  expect(() => environmentProxyFor('https://api.test', { HTTPS_PROXY: 'ftp://ann:secret@proxy.test' })).toThrow(
    /^HTTPS_PROXY must be an http, https or socks5 URL$/,
  );
});
