import { createWriteStream, existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { loadEncryptionKeys } from '@flotilla/auth';
import { acceptedIn, FlotillaError, messageOf } from '@flotilla/base';
import { BUNDLED_DEFINITIONS } from '@flotilla/kinds';
import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { TimelinePage } from '@flotilla/kinds/timeline';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf } from '@flotilla/kube/kind';
import {
  type Backup,
  findRedisProgram,
  parseBackup,
  PrivateRedis,
  type RedisStoreOptions,
  restoreBackup,
  saveWhole,
  sizeOf,
  takeBackup,
  withKeysInUse,
  writeBackup,
} from '@flotilla/store';
import type { CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { readBytes, whyFileFailed } from '../files/read.ts';
import { keyFileOf } from './credentials.ts';
import { storeFlags, type StoreOptions } from './flags.ts';
import { noRedisProgram, privateRedisDirectory, redisAccess } from './stores.ts';

interface BackupOptions extends StoreOptions {
  readonly redis?: string;
}

/** What running services write to an empty store by themselves. */
const isDisposable = (collection: string, key: string) =>
  collection === collectionOf(builtIn.Event) ||
  collection === collectionOf(TimelinePage) ||
  (collection === collectionOf(builtIn.CustomResourceDefinition) &&
    BUNDLED_DEFINITIONS.some(({ metadata }) => metadata.name === key)) ||
  (collection === collectionOf(builtIn.Namespace) && SYSTEM_NAMESPACES.includes(key));

/** A private Redis that is not running is started for the occasion. */
async function withRedis<T>(options: BackupOptions, use: (access: RedisStoreOptions) => Promise<T>): Promise<T> {
  const directory = privateRedisDirectory(options.dataDir);
  const url = options.redis ?? (await PrivateRedis.find(directory))?.url;
  if (url) return use(await redisAccess(url, options));
  const program = findRedisProgram();
  if (!program) throw noRedisProgram();
  const redis = await PrivateRedis.open(program, directory);
  try {
    return await use(await redisAccess(redis.url, options));
  } finally {
    await redis.stop();
  }
}

/** A failure leaves an earlier backup of that name as it was. */
async function save(taken: Backup, file: string): Promise<void> {
  if (file === '-') return writeBackup(taken, process.stdout);
  // Such as a pipe, which a rename would replace.
  if (existsSync(file) && !(await stat(file)).isFile()) return writeBackup(taken, createWriteStream(file));
  // A link stays a link. /dev/stdout is one.
  await saveWhole(existsSync(file) ? await realpath(file) : file, (output) => writeBackup(taken, output));
}

async function backup(file: string, options: BackupOptions): Promise<void> {
  if (file === '-' && process.stdout.isTTY) throw new FlotillaError('BadRequest', 'a backup is not for a terminal');
  if (!options.redis && !existsSync(privateRedisDirectory(options.dataDir))) {
    throw new FlotillaError('BadRequest', `${options.dataDir} has no Redis: pass --data-dir, or --redis URL`);
  }
  const taken = await withRedis(options, takeBackup);
  if (sizeOf(taken) === 0) throw new FlotillaError('NotFound', `Redis has nothing under "${options.redisPrefix}"`);
  await save(taken, file).catch((cause: unknown) => {
    throw new FlotillaError(
      'BadRequest',
      `cannot write ${file}: ${existsSync(dirname(file)) ? whyFileFailed(cause) : 'there is no such directory'}`,
      { cause },
    );
  });
  console.error(`Saved ${sizeOf(taken)} objects. A restore also needs ${keyFileOf(options)}, which is not among them.`);
}

async function openedWith(read: Backup, keyFile: string): Promise<Backup> {
  const advice =
    'copy the credentials directory of the control plane that it was taken from, or pass --encryption-key-file';
  if (!existsSync(keyFile)) {
    throw new FlotillaError('BadRequest', `the backup needs its key, and there is no ${keyFile}: ${advice}`);
  }
  const keys = await loadEncryptionKeys(keyFile, { make: false });
  const retired = keys.retired.map(({ key }) => key);
  try {
    return withKeysInUse(read, acceptedIn(keys), retired);
  } catch (cause) {
    throw new FlotillaError('BadRequest', `${keyFile} does not open the backup (${messageOf(cause)}): ${advice}`);
  }
}

async function restore(file: string, options: BackupOptions): Promise<void> {
  const read = parseBackup(await readBytes(file), file === '-' ? 'the input' : file);
  const usable = await openedWith(read, keyFileOf(options));
  await withRedis(options, (access) => restoreBackup(access, usable, isDisposable));
  console.log(`Restored ${sizeOf(read)} objects, as they were at ${read.takenAt}.`);
}

const backupFlags = [flag('--redis <url>', 'this Redis, and not the private one in the data directory'), ...storeFlags];

export const backupCommand: CommandSpec = {
  usage: 'backup <file>',
  description: 'save the whole store as it is at one moment; - is standard output',
  flags: backupFlags,
  examples: ['fleet.backup --data-dir /var/lib/flotilla', '- --redis redis://localhost:6379 >fleet.backup'],
  run: backup,
};

export const restoreCommand: CommandSpec = {
  usage: 'restore <file>',
  description: 'load a backup into an empty store; - is standard input',
  flags: backupFlags,
  examples: ['fleet.backup --data-dir /var/lib/flotilla'],
  run: restore,
};
