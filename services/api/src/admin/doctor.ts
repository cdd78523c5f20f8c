import { exactTimestamp } from '@flotilla/base';
import { type Check, CHECK_NAMES, CHECK_STATES, mostSevere } from '@flotilla/doctor';
import { Cluster } from '@flotilla/kinds/cluster';
import { Type } from '@sinclair/typebox';
import { adminQuery, listing } from './query.ts';
import { enumSchema } from './schemas.ts';

const state = enumSchema(CHECK_STATES, 'The most severe that was found. Unknown: it could not be checked');

const finding = Type.Object({
  state,
  reason: Type.String({ description: 'One word, for programs' }),
  message: Type.String(),
  advice: Type.Optional(Type.String({ description: 'What to do. Commands are in backticks' })),
  clusters: Type.Optional(Type.Array(Type.String(), { description: 'All that it is about' })),
});

export const doctorQuery = (examine: () => Promise<Check[]>) =>
  adminQuery({
    path: '/doctor',
    summary: 'Checks of Redis, the services, certificates, clocks, members and agents, and what to do',
    query: Type.Object({}, { additionalProperties: false }),
    needs: () => [{ verb: 'get', path: '/admin/v1/doctor' }, ...listing(Cluster)({})],
    worksWithoutStore: true,
    reply: Type.Object({
      state,
      time: Type.String({ description: "When the checks ended, by the api's clock" }),
      durationMs: Type.Integer({ description: 'How long they took' }),
      checks: Type.Array(
        Type.Object({ name: enumSchema(CHECK_NAMES, 'What was checked'), state, findings: Type.Array(finding) }),
      ),
    }),
    async answer(_query, { now }) {
      const startedAt = now();
      const checks = await examine();
      return { state: mostSevere(checks), time: exactTimestamp(now()), durationMs: now() - startedAt, checks };
    },
  });
