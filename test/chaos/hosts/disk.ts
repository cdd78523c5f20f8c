// An ext4 file system in a file, which can lose power or fill up.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command } from './command.ts';

export async function newDisk({ defer }, path) {
  const [image, ballast, probe] = [`${path}.ext4`, join(path, 'ballast'), join(path, 'probe')];
  const mount = () => command('mount', '-o', 'loop', image, path);
  mkdirSync(path);
  await command('mkfs.ext4', '-q', '-m', 0, image, '1G');
  await mount();
  defer(() => command('umount', '--lazy', path).then(() => rmSync(image)));
  return {
    path,
    /** Drops all that has not been synced. No process may have a file open on it. */
    async losePower() {
      writeFileSync(probe, 'not synced');
      // It stops the file system without writing its journal or any page, as xfstests does for a crash.
      await command('xfs_io', '-x', '-c', 'shutdown', path);
      await command('umount', path);
      await mount();
      assert.equal(readFileSync(probe, { encoding: 'utf8', flag: 'a+' }), '', 'the disk kept what was not synced');
      rmSync(probe);
    },
    /** Resolves to a function that makes room again. */
    async fill() {
      // It keeps what it could get.
      await assert.rejects(command('fallocate', '--length', '2G', ballast), /No space left/);
      return () => rmSync(ballast);
    },
  };
}
