// A time of day for each host, which can be set while its processes run.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { command } from './command.ts';

/** Resolves to a function that makes a clock. */
export async function prepareClocks(directory) {
  const library = join(directory, 'clock.so');
  await command('cc', '-shared', '-fPIC', '-o', library, fileURLToPath(new URL('clock.c', import.meta.url)));
  return (name) => {
    const file = join(directory, `${name}.clock`);
    writeFileSync(file, Int32Array.of(0));
    return {
      env: { LD_PRELOAD: library, CHAOS_CLOCK: file },
      // In place, since processes have the file mapped.
      shiftBy: (seconds) => writeFileSync(file, Int32Array.of(seconds), { flag: 'r+' }),
    };
  };
}
