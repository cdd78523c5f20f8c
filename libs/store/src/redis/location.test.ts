import { expect, test } from 'vitest';
import { locate } from './location.ts';

const at = (host, port) => ({ host, port });

test.each([
  ['redis://db', { ...at('db', 6379), db: 0, password: undefined, tls: undefined }],
  ['redis://db:7000/3\n', { ...at('db', 7000), db: 3 }],
  ['redis://[::1]:7000/', at('::1', 7000)],
  ['redis://ann:p%40ss@db', { host: 'db', username: 'ann', password: 'p@ss' }],
  ['redis://:a/b+c@d:e?f#=@db', { host: 'db', username: undefined, password: 'a/b+c@d:e?f#=' }],
  ['redis://db?db=2&family=6&password=a+b==', { db: 2, family: 6, password: 'a+b==' }],
  ['rediss://db.example', { tls: { servername: 'db.example' } }],
  ['rediss://10.0.0.1', { tls: { servername: undefined } }],
  [
    'redis+sentinel://a,b:7000,[::1]/main',
    { sentinels: [at('a', 26_379), at('b', 7000), at('::1', 26_379)], name: 'main', db: 0, sentinelTLS: undefined },
  ],
  [
    'rediss+sentinel://ann:one@a/my%20main/2?sentinelUsername=bob&sentinelPassword=t+w%40o',
    {
      username: 'ann',
      password: 'one',
      name: 'my main',
      db: 2,
      sentinelUsername: 'bob',
      sentinelPassword: 't+w@o',
      sentinelTLS: {},
      enableTLSForSentinelMode: true,
    },
  ],
])('%j', (url, options) => {
  expect(locate({ url }).options).toMatchObject(options);
});

test('passwords from files take the place of those in the URL, and none is in the name', () => {
  const url = 'redis+sentinel://:old@a,b/main?sentinelPassword=older';
  expect(locate({ url, password: 'one', sentinelPassword: 'two' })).toMatchObject({
    name: 'Redis "main" by the Sentinels at a,b',
    options: { password: 'one', sentinelPassword: 'two' },
  });
});

test.each([
  ['db:6379', 'must be a URL such as'],
  ['http://db', 'must be a URL such as'],
  ['redis://:hunter2', 'must be a URL such as'],
  ['redis://:hunter2@db:70000', 'must be a URL such as'],
  ['redis://:hunter2%@db', 'write % as %25'],
  ['redis://:hunter2@db/main', 'the database must be a number'],
  ['redis://:hunter2@a,b', 'several hosts need redis+sentinel'],
  ['redis://db?family=ipv6', 'the family must be 4 or 6'],
  ['redis://db?password=a&hunter2', 'its parameters are db, family, username, password'],
  ['redis+sentinel://:hunter2@a,b', 'the name of the primary is missing'],
  ['redis+sentinel://a/main/1/2', 'the database must be a number'],
  ['redis+sentinel://a:26379/main?sentinelPassword=a@hunter2/b', 'write @ as %40'],
])('%s is refused, and its password is not repeated', (url, why) => {
  expect(() => locate({ url })).toThrow(why);
  expect(() => locate({ url })).not.toThrow('hunter2');
});

test('certificates are not ignored on a connection without TLS', () => {
  expect(() => locate({ url: 'redis://db', tls: { ca: 'PEM' } })).toThrow('a URL that starts with rediss');
});
