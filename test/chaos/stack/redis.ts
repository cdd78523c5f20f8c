// A primary, its replicas and three Sentinels, set up as reliability.md says.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSentinels } from '../../support/sentinels.ts';

export async function startRedis({ directory, defer }, newHost, { redisReplicas: replicas, without }) {
  const names = (role, length) => Array.from({ length }, (_, index) => `${role}-${index + 1}`);
  const hosts = await Promise.all(
    [...names('redis', 1 + replicas), ...names('sentinel', 3)].map((name) => newHost(name, { hasDisk: true })),
  );
  const settings = without === 'fsync' ? ['appendfsync no'] : [];
  const starting = startSentinels({ replicas, hosts, settings, password: 'chaos', downAfterMilliseconds: 2000 });
  defer(() => starting.then((redis) => redis.dispose()));
  const redis = await starting;
  for (const one of [...redis.servers, ...redis.sentinels]) {
    const { host, log } = one;
    const powerOn = () => host.powerOn().then(one.start);
    Object.assign(one, { name: host.name, powerOff: host.powerOff, powerOn });
    defer(() => copyFileSync(log, join(directory, `${host.name}.log`)));
  }
  /** A deposed primary would otherwise take 10 s to be made a replica. A Sentinel forgets this when it restarts. */
  const hurrySentinels = () =>
    Promise.all(
      redis.sentinels.map((one) => one.call('SENTINEL', 'DEBUG', 'PUBLISH-PERIOD', 500, 'INFO-PERIOD', 1000)),
    );
  await hurrySentinels();
  return { ...redis, hurrySentinels };
}
