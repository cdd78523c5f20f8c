// Karmada's and Flotilla's kinds. Each is a folder, imported as `@flotilla/kinds/FOLDER`.
export { BUNDLED_DEFINITIONS, SERVED_KINDS, STORED_KINDS } from './all.ts';
