import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import * as make from '../support/objects.ts';
import { frontOf } from '../support/proxies.ts';
import { newMember, pullFleet } from './rig.ts';

const OUTPUT = randomBytes(8 << 20);

test.each(['Push', 'Pull'])(
  'by %s, all of the output of an exec arrives, though its command has long ended',
  async (mode) => {
    const [fleet, front] = [await pullFleet(), await frontOf(await newMember())];
    const seen = [];
    front.listener.on('upgrade', ({ headers }, socket) => {
      seen.push([headers.authorization, headers['impersonate-user']]);
      socket.write('HTTP/1.1 101 Switching Protocols\r\nconnection: Upgrade\r\nupgrade: SPDY/3.1\r\n\r\n');
      socket.once('data', () => socket.end(OUTPUT));
    });
    if (mode === 'Push') await fleet.control.create(...make.joining('edge', front));
    else await fleet.invite('edge').then(() => fleet.startAgent('edge', front));
    await fleet.readiness('edge').toBe('True');

    const { server, ca, token } = fleet.control;
    const headers = { authorization: `Bearer ${token}`, connection: 'Upgrade', upgrade: 'SPDY/3.1' };
    const path = '/apis/cluster.karmada.io/v1alpha1/clusters/edge/proxy/api/v1/namespaces/a/pods/b/exec';
    const [, socket] = await once(request(server + path, { method: 'POST', ca, headers }).end(), 'upgrade');
    onTestFinished(() => socket.destroy());
    socket.write('input');
    expect((await buffer(socket)).equals(OUTPUT)).toBe(true);
    expect(seen).toEqual([[`Bearer ${front.token}`, 'admin']]);
  },
);
