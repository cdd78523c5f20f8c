import { join } from 'node:path';
import { apisIn } from '../support/api.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import * as make from '../support/objects.ts';

export const MEMBERS_KUBECONFIG = process.env.MEMBERS_KUBECONFIG;
if (!MEMBERS_KUBECONFIG) throw new Error('MEMBERS_KUBECONFIG must name a kubeconfig of three disposable clusters');
export const members = apisIn(MEMBERS_KUBECONFIG);

/** A control plane that these members have joined. */
export async function controlPlane(names = Object.keys(members), args = []) {
  const directory = temporaryDirectory();
  const running = await up(directory.path, args);
  const kubeconfig = join(directory.path, 'kubeconfig');
  await running.control.create(...names.flatMap((name) => make.joining(name, members[name])));
  return {
    ...running,
    members,
    kubeconfig,
    directory: directory.path,
    dispose: () => running.stop().then(directory.remove),
  };
}
