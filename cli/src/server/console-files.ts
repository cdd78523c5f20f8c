/** The build puts them beside the command. */
export const CONSOLE_FILES = new URL('console/', import.meta.url);
