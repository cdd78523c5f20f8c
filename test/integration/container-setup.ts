import { expect, test } from 'vitest';

export function containerSetup(currentStack) {
  const inside = (service, script) => currentStack().compose('exec', '-T', service, 'sh', '-c', script);

  test('none runs as root', async () => {
    expect([await inside('api', 'id -un'), await inside('redis', 'id -un')]).toEqual(['node\n', 'redis\n']);
  });

  test('ports are on loopback, and Redis has none', async () => {
    const containers = (await currentStack().compose('ps', '--format', 'json'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const published = containers.flatMap(({ Service, Publishers }) =>
      (Publishers ?? []).filter(({ PublishedPort }) => PublishedPort).map(({ URL }) => `${Service} ${URL}`),
    );
    expect(new Set(published)).toEqual(
      new Set(
        ['api', 'binding', 'demo', 'detector', 'gateway', 'interpreter', 'scheduler'].map(
          (name) => `${name} 127.0.0.1`,
        ),
      ),
    );
  });

  test('Redis wants a password, and is durable', async () => {
    expect(await inside('redis', 'redis-cli ping')).toContain('NOAUTH');
    const settings = await inside(
      'redis',
      'REDISCLI_AUTH=$(cat /secret/password) redis-cli config get appendonly appendfsync',
    );
    expect(settings.split('\n')).toEqual(expect.arrayContaining(['yes', 'always']));
  });
}
