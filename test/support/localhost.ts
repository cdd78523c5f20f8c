import { spawn } from 'node:child_process';

/** Where a test's process runs. The chaos run has other hosts, some with a `directory` for the process's files. */
export const localhost = { address: '127.0.0.1', spawn };
