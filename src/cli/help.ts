import { type Command, CommanderError } from 'commander';
import { writeOut } from './terminal';

const COMMON = `Usage: total-sort [options] [INPUT...] [--output FILE | --parts DIR]
       total-sort verify DIR [INPUT...]

Sorts lines, numbers, tables, JSON and logs of any size. An INPUT is a file,
compressed or not, or a folder. With none it reads standard input.

Examples:
  total-sort names.txt
  total-sort sales.csv --key region --key price:number:desc --output sorted.csv
  total-sort names.txt --count --top 10
  total-sort events.jsonl.gz --key user.id --memory 256m --parts by-user
  total-sort numbers.txt --boundaries 50,100,150 --parts out
  total-sort verify out numbers.txt

Common flags:
  -k, --key FIELD[:TYPE][:desc]  What to sort by. Repeat it for several keys.
        FIELD  a column name, a JSON path, 2, -1 (the last), @9-15 (characters),
               /a (pattern)/, or 0 for the whole record
        TYPE   text, nocase, natural, locale, dictionary, length, number, size,
               duration, hex, date, version, ip, order(high,medium,low)
  -o, --output FILE    Write one file. It may be an input, or end in .gz.
  --parts DIR          Write a folder of parts, with a merge log and a report.
  -u, --unique         Drop the records that repeat a key.
  --count              Write each key once, with its number of records.
  --top N              Write only the first N, or the N most frequent keys.
  --shuffle            Put the records in a random order.
  --format NAME        Say what a record is, in place of the guess.
  -q, --quiet          Print nothing but errors.

GNU sort's flags work too, with the result of LC_ALL=C sort -s on plain lines:
  -r -n -g -h -V -f -b -M -R -s -t -z -c -m -S -T --parallel, and -k2,2n
`;

const CLOSING = `
--help-all explains every flag.
Exit codes: 0 on success, 1 when verify or -c finds a fault, 2 on any error.
`;

/** The flags of each group that `COMMON` leaves out, by name alone. */
function otherFlags({ options }: Command): string {
  const groups = new Map<string, string[]>();
  for (const { long = '', helpGroupHeading: heading } of options) {
    if (!heading || heading.startsWith('GNU') || COMMON.includes(` ${long} `)) continue;
    const name = heading.replace(/\W.*/, ':');
    groups.set(name, [...(groups.get(name) ?? []), long]);
  }
  const rows = [...groups].map(([name, flags]) => {
    const lines = flags.join(' ').match(/\S.{0,62}(?= |$)/g)!;
    return `  ${name.padEnd(14)}${lines.join(`\n${''.padEnd(16)}`)}\n`;
  });
  return `\nMore flags:\n${rows.join('')}`;
}

export function addHelp(program: Command): void {
  const show = (flag: string, description: string, text: () => string): void => {
    program.option(`--${flag}`, description).on(`option:${flag}`, () => {
      writeOut(text());
      throw new CommanderError(0, 'commander.helpDisplayed', '');
    });
  };
  show('help', 'Show the common flags.', () => COMMON + otherFlags(program) + CLOSING);
  show('help-all', 'Show this help.', () => program.helpInformation());
}
