// Stands in for a kubelet: a pod's container is a process, its volumes are directories, and it has a loopback address.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { flotilla, temporaryDirectory } from '../support/flotilla.ts';

let started = 0;

/** `secrets` has the files of each Secret. */
export function runLocally({ containers: [container], volumes }, secrets) {
  const { path: root, remove } = temporaryDirectory();
  onTestFinished(remove);
  const ip = `127.1.${process.pid % 256}.${++started}`;

  for (const { name, mountPath } of container.volumeMounts) {
    mkdirSync(join(root, mountPath), { recursive: true });
    const { secret } = volumes.find((volume) => volume.name === name);
    for (const [file, text] of Object.entries(secret ? secrets[secret.secretName] : {})) {
      writeFileSync(join(root, mountPath, file), text);
    }
  }

  const fields = { 'status.podIP': ip };
  const env = {};
  const localized = (text) =>
    text
      .replace(/\$\((\w+)\)/g, (whole, name) => env[name] ?? whole)
      .replace(/(?<=^|=)\//, `${root}/`)
      // With no network of its own, it would take the port from the others.
      .replace('0.0.0.0', ip);
  for (const { name, value, valueFrom } of container.env) {
    env[name] = valueFrom ? fields[valueFrom.fieldRef.fieldPath] : localized(value);
  }

  const running = flotilla(container.args.map(localized), env);
  onTestFinished(() => running.stop());
  const addressOf = (port) => `${ip}:${container.ports.find(({ name }) => name === port).containerPort}`;
  return {
    ...running,
    root,
    addressOf,
    exec: (...args) => flotilla(args, env),
    probe: ({ httpGet }) => fetch(`http://${addressOf(httpGet.port)}${httpGet.path}`).then(({ status }) => status),
  };
}
