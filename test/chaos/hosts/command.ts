import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end, and resolves to its output. */
export const command = async (program, ...args) => (await promisify(execFile)(program, args.map(String))).stdout;
