// The console keeps its address from one `flotilla up` to the next, so that bookmarks and open tabs go on working.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const fileIn = (dataDir: string) => join(dataDir, 'console-port');

/** Nothing at the first start, or if the file is damaged. */
export async function lastConsolePort(dataDir: string): Promise<number | undefined> {
  const port = Number(await readFile(fileIn(dataDir), 'utf8').catch(() => ''));
  return Number.isInteger(port) && port > 0 && port < 2 ** 16 ? port : undefined;
}

export const keepConsolePort = (dataDir: string, port: number): Promise<void> =>
  writeFile(fileIn(dataDir), `${port}\n`);
