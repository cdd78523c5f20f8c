// What a process costs, from Linux's /proc.
import { readFileSync } from 'node:fs';

const CLOCK_TICK_MS = 10;

/** In milliseconds, since it started. */
export function cpuOf(task) {
  const [user, system] = readFileSync(`/proc/${task}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}

const mebibytesOf = (pid, field) =>
  new RegExp(String.raw`${field}:\s+(\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

export const memoryOf = (pid) => mebibytesOf(pid, 'VmRSS');
export const peakMemoryOf = (pid) => mebibytesOf(pid, 'VmHWM');
