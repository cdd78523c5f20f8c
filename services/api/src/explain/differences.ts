// The fields in which one copy differs from its manifest.
import { type Copy, differencesOn } from '@flotilla/assess';
import { type Static, Type } from '@sinclair/typebox';
import { enumSchema } from '../admin/schemas.ts';

const TYPES = { Drifted: 'Drifted', FieldContested: 'Contested', FieldsDropped: 'Dropped' } as const;

export const differenceSchema = Type.Object({
  type: enumSchema(Object.values(TYPES), 'Drifted: changed on the member, and only reported'),
  field: Type.String(),
  manager: Type.Optional(Type.String({ description: "The other writer's name in managedFields" })),
});

export const describeDifferences = (copy: Copy): Static<typeof differenceSchema>[] =>
  differencesOn(copy).flatMap((one) =>
    'fields' in one ? one.fields.map((field) => ({ type: TYPES[one.code], ...field })) : [],
  );
