// The words for a copy that differs from its manifest, and is left to.
import { describeFieldsOf } from '@flotilla/kinds/work';
import { listed } from './phrases.ts';
import type { Wording } from './wording.ts';

const IGNORE = '`flotilla.dev/drift-ignore`';
const PUT_BACK = 'The next edit of the template puts it back, and so does removing `flotilla.dev/drift: report`.';

export const DIFFERENCE_WORDING = {
  FieldContested: ({ clusters, fields }) => ({
    summary: `on ${listed(clusters)}, another writer keeps changing ${describeFieldsOf(fields)}`,
    message: `On ${listed(clusters)}, another writer changes this back after each write, so it is no longer written: ${describeFieldsOf(fields)}.`,
    advice: `Take the field out of the template, or list it in ${IGNORE}. Or stop that writer, and set the field with kubectl there.`,
  }),
  FieldsDropped: ({ clusters, fields }) => ({
    summary: `${describeFieldsOf(fields)} did not arrive on ${listed(clusters)}`,
    message: `Part of it was dropped by ${listed(clusters)}: ${describeFieldsOf(fields)}.`,
    advice: `Upgrade the kind's definition there, and it is sent again. To do without it, list it in ${IGNORE}.`,
  }),
  Drifted: ({ clusters, fields }) => ({
    summary: `it has drifted on ${listed(clusters)}`,
    message: `It was changed on ${listed(clusters)}, and that is only reported: ${describeFieldsOf(fields)}.`,
    advice: PUT_BACK,
  }),
  CopyDeleted: ({ clusters }) => ({
    summary: `it was deleted on ${listed(clusters)}`,
    message: `It was deleted on ${listed(clusters)}, and that is only reported.`,
    advice: PUT_BACK,
  }),
  ScaledByMember: ({ clusters }) => ({
    summary: `it is scaled on ${listed(clusters)}`,
    message: `Its replicas on ${listed(clusters)} are set there, and are left as they are.`,
  }),
} satisfies Partial<Wording>;
