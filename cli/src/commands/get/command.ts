import { setTimeout as sleep } from 'node:timers/promises';
import { FlotillaError, hasCode } from '@flotilla/base';
import { GAP_WARNING } from '@flotilla/kinds/resource-registry';
import { Api } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag, repeatedFlag } from '../../command-line/flag.ts';
import { parseList } from '../../command-line/parsers.ts';
import { printable } from '../../terminal/output.ts';
import { allNamespacesFlag, kubeconfigFlags, outputFlag } from '../flags.ts';
import { type Form, printList, rowPrinter } from './print.ts';
import { select, type Selection } from './selection.ts';

const EXIT_INCOMPLETE = 3;
const RECONNECT_PAUSE_MS = 1000;

interface GetOptions extends KubeconfigChoice {
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly selector?: string;
  readonly fieldSelector?: string;
  readonly cluster?: readonly string[];
  readonly output?: Form;
  readonly watch?: boolean;
}

function warningPrinter(): (text: string) => void {
  const printed = new Set<string>();
  return (text) => {
    if (!printed.has(text)) console.error(printable(`warning: ${text}`));
    printed.add(text);
    if (text.startsWith(GAP_WARNING)) process.exitCode = EXIT_INCOMPLETE;
  };
}

async function watch(selection: Selection, form: Form): Promise<never> {
  const print = rowPrinter(selection.resource, form);
  let isListed = false;
  for (;;) {
    if (!isListed) print(await selection.list());
    isListed = true;
    try {
      for await (const rows of selection.changes()) print(rows);
    } catch (error) {
      if (!hasCode(error, 'Expired')) throw error;
      console.error(printable(`warning: ${error.message}`));
      isListed = false;
    }
    await sleep(RECONNECT_PAUSE_MS);
  }
}

async function get(first: string, second: string | undefined, options: GetOptions): Promise<void> {
  const [kind = '', name = second] = first.split(/\/(.*)/s);
  if (name === '' || (second && first.includes('/'))) {
    throw new FlotillaError('BadRequest', 'give KIND, KIND NAME or KIND/NAME');
  }
  const { output: form, selector: labelSelector, fieldSelector } = options;
  const api = await Api.open(options);
  const namespace = options.allNamespaces ? undefined : options.namespace || api.namespace;
  const clusters = options.cluster?.flatMap(parseList).join();
  const selection = await select(
    api,
    { kind, name, namespace, clusters, labelSelector, fieldSelector, form },
    warningPrinter(),
  );
  if (options.watch) return watch(selection, form);

  const [rows, { plural }] = [await selection.list(), selection.resource];
  const where = selection.namespace ? ` in ${selection.namespace}` : '';
  if (name && rows.length === 0) throw new FlotillaError('NotFound', `${plural} "${name}" not found${where}`);
  if (rows.length === 0 && (form ?? 'wide') === 'wide') console.error(printable(`No ${plural} found${where}.`));
  printList(selection.resource, rows, form);
}

export const getCommand: CommandSpec = {
  usage: 'get <kind> [name]',
  description: 'list objects of any kind on the members',
  flags: [
    flag('-n, --namespace <name>', "in this namespace (default: the kubeconfig's)"),
    allNamespacesFlag,
    flag('-l, --selector <labels>', 'only objects with these labels'),
    flag('--field-selector <fields>', 'only objects with these fields, such as status.phase=Running'),
    repeatedFlag('-C, --cluster <names>', 'only on these clusters, separated by commas'),
    outputFlag('wide', 'name'),
    flag('-w, --watch', 'go on to print each change'),
    ...kubeconfigFlags,
  ],
  examples: ['pods -A --field-selector status.phase!=Running', 'deploy web -n shop -o wide', 'nodes -C east,west'],
  run: get,
};
