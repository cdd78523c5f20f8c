// The library recurses into nested collections, and a full stack there can end the process and not merely throw.
import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { MAX_DEPTH } from './codec.ts';

type Options = NonNullable<ConstructorParameters<typeof Composer>[0]>;

/** Besides the collections, the parser's stack has the document and a scalar. */
const MAX_STACK = MAX_DEPTH + 2;

function* tokensIn(text: string, lineCounter: LineCounter | undefined): Generator<CST.Token> {
  const parser = new Parser(lineCounter?.addNewLine);
  lineCounter?.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    if (parser.stack.length > MAX_STACK) {
      yield {
        type: 'error',
        offset: parser.offset,
        source: '',
        message: `it is nested more than ${MAX_DEPTH} levels deep`,
      };
      return;
    }
  }
  yield* parser.end();
}

/** The documents up to the first that has errors, which is the last. There is always one, if only an empty one. */
export function composeYaml(text: string, options: Options): [Document.Parsed, ...Document.Parsed[]] {
  const documents = [];
  // A warning would quote the text, which may be secret, on standard error.
  const composer = new Composer({ ...options, logLevel: 'error' });
  for (const document of composer.compose(tokensIn(text, options.lineCounter), true, text.length)) {
    documents.push(document);
    if (document.errors.length > 0) break;
  }
  return documents as [Document.Parsed, ...Document.Parsed[]];
}
