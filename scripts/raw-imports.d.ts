/** A file's text, inlined by vitest and by the bundler. */
declare module '*?raw' {
  const text: string;
  export default text;
}
