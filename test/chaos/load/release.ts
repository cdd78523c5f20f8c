// A release that goes to one member and then to the other. Some of its versions never become ready.
import { setTimeout as sleep } from 'node:timers/promises';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { MEMBERS } from '../stack/stack.ts';
import { DEPLOYMENTS, inNamespace, RELEASE_NAMESPACE } from './kinds.ts';
import { control, isObserved, statusOf } from './member-controllers.ts';

export async function shipVersions({ stack, history, client, random, background, writing }) {
  for (const member of stack.members) {
    background((signal) =>
      control(member, inNamespace(RELEASE_NAMESPACE, DEPLOYMENTS), signal, async (copy, setStatus) => {
        if (isObserved(copy)) return;
        const { image } = copy.spec.template.spec.containers[0];
        const isBroken = image.endsWith('broken');
        if (!isBroken) history.readiness.push({ member: member.name, image, at: Date.now() });
        await setStatus(statusOf(copy, isBroken ? 0 : undefined));
      }),
    );
  }

  const web = make.deployment(RELEASE_NAMESPACE, 'web', 1);
  const stages = make.rolloutPolicy('web', web, ...MEMBERS.map((name) => ({ name, ...make.on(name), soak: '1s' })));
  await client.create(
    make.namespace(RELEASE_NAMESPACE),
    { ...stages, spec: { ...stages.spec, together: true, settle: '0s' } },
    web,
    make.policy('web', web, make.on(...MEMBERS)),
  );
  await until('the first version is on both members', () => history.readiness.length === MEMBERS.length);
  writing(async (signal) => {
    for (let version = 2; !signal.aborted; await sleep(random.between(1000, 10_000))) {
      const image = `app:${version++}${random.pick(['', '', '-broken'])}`;
      await client.patch(web, { spec: make.withImage(web, image).spec });
    }
  });
}
