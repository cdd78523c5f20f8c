import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { loadKubeconfig } from './kubeconfig.ts';

const directory = mkdtempSync(join(tmpdir(), 'flotilla-test-'));
afterAll(() => rmSync(directory, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function saved(name, content, mode) {
  writeFileSync(join(directory, name), content, { mode });
  return join(directory, name);
}
const config = (user, cluster = {}) => ({
  'current-context': 'east',
  contexts: [{ name: 'east', context: { cluster: 'c', user: 'u' } }],
  clusters: [{ name: 'c', cluster: { server: 'https://east.example', ...cluster } }, { name: 'unfinished' }],
  users: [{ name: 'u', user }],
});
const load = (content, context) => loadKubeconfig({ kubeconfig: saved('config', content), context });

test('files that it names are found beside it', async () => {
  for (const name of ['ca', 'cert']) saved(name, `-----BEGIN ${name}`);
  saved('token', 'token\n');
  const user = { tokenFile: 'token', 'client-certificate': 'cert', 'client-key-data': btoa('-----BEGIN key') };
  const cluster = { 'certificate-authority': './ca', 'proxy-url': 'socks5://proxy.example', 'tls-server-name': 'api' };
  expect(await load(stringify(config(user, cluster)))).toMatchObject({
    ca: '-----BEGIN ca',
    token: 'token',
    clientCertificate: { cert: '-----BEGIN cert', key: '-----BEGIN key' },
    proxy: { url: 'socks5://proxy.example' },
    serverName: 'api',
  });
});

const text = stringify(config({ token: 't' }));
test.each([
  ['JSON', JSON.stringify(config({ token: 't' }), null, '\t')],
  ['UTF-8 with a byte-order mark and CRLF', `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['ended by CR', text.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
])('it may be %s', async (_, content) => {
  expect(await load(content)).toMatchObject({ server: 'https://east.example', token: 't' });
});

test("of KUBECONFIG's files, the first to define a name counts", async () => {
  const first = saved('first', stringify({ users: [{ name: 'u', user: { token: 'first' } }] }));
  vi.stubEnv('KUBECONFIG', [first, join(directory, 'absent'), saved('second', text)].join(':'));
  expect(await loadKubeconfig({})).toMatchObject({ server: 'https://east.example', token: 'first' });
});

test('a plugin gets its arguments, its variables and the cluster', async () => {
  const script = `#!${process.execPath}
    const { server } = JSON.parse(process.env.KUBERNETES_EXEC_INFO).spec.cluster;
    console.log(JSON.stringify({ status: { token: [process.argv[2], process.env.TEAM, server].join() } }));`;
  saved('plugin', script, 0o700);
  const exec = { command: './plugin', args: ['$a b'], env: [{ name: 'TEAM', value: 'x' }], provideClusterInfo: true };
  expect((await load(stringify(config({ exec })))).token).toBe('$a b,x,https://east.example');
});

test.each([
  [text, 'west', 'has no context "west"; it has east'],
  [stringify(config({}, { 'certificate-authority-data': 'x' })), undefined, 'certificate-authority-data is not PEM'],
  ['', undefined, 'has no current context; it has none'],
  ['a: 1\nb: [\nc: 2', undefined, 'config:3: '],
  [
    stringify(config({ exec: { command: 'absent-plugin', installHint: 'Ask us.' } })),
    undefined,
    'is not installed\nAsk us.',
  ],
  [stringify(config({ exec: { command: 'false' } })), undefined, 'failed (exit code 1)'],
  [stringify(config({ tokenFile: 'absent' })), undefined, 'absent: there is no such file'],
])('a fault is named (%#)', async (content, context, message) => {
  await expect(load(content, context)).rejects.toThrow(message);
});
