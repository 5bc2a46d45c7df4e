import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { PARTITION_OPTIONS, READING_OPTIONS, REDUCING_OPTIONS, RESOURCE_OPTIONS } from '../engine';
import { type Flags, flagsFor } from './flags';
import { gnuOptions } from './gnu';
import { addHelp } from './help';
import { sortCommand } from './sort-command';
import { say, writeError, writeOut } from './terminal';

const VERIFY_EXAMPLES = `
A folder with a _report.json is read as that says. The reading options are for one without.

Examples:
  total-sort verify out
  total-sort verify out numbers.txt
  total-sort verify hadoop-output --key 1:number`;

function addGroup(command: Command, heading: string, flags: Option[]): void {
  for (const flag of flags) command.addOption(flag.helpGroup(heading));
}

const quiet = (): Option => new Option('-q, --quiet', 'Print nothing but errors and faults.');

/** Where commander would end the process, it throws a `CommanderError`. `verify` sets `process.exitCode` on a fault. */
export function createProgram(): Command {
  const program = new Command('total-sort')
    .usage('[options] [INPUT...] [--output FILE | --parts DIR]')
    .description('Sorts lines, numbers, tables, JSON Lines and logs of any size, into one text or a folder of parts.')
    .argument('[INPUT...]', 'Files, compressed or not, or folders. - or none reads standard input.')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut,
      writeErr: writeError,
      outputError(text) {
        const complaint = text
          .trim()
          .replace(/^error:/, 'total-sort:')
          .replace('\n(Did', ' (Did');
        say(`${complaint} (see total-sort --help)`);
      },
    })
    .helpOption(false)
    .action(sortCommand);

  addGroup(program, 'Output (standard output by default):', [
    new Option('-o, --output <file>', 'Write one file, replaced atomically. It may be an input.').conflicts('parts'),
    new Option('--parts <dir>', 'Write a new folder of parts, with a merge log and a report.'),
    new Option('--overwrite', "Let --parts replace an earlier job's folder."),
  ]);
  addGroup(program, 'Reading:', flagsFor(READING_OPTIONS));
  addGroup(program, 'Reducing:', flagsFor(REDUCING_OPTIONS));
  addGroup(program, 'Partitioning (with --parts):', [
    ...flagsFor(PARTITION_OPTIONS),
    new Option('--boundaries-file <file>', 'Take the boundaries from JSON or a _partition.lst.').conflicts(
      'boundaries',
    ),
    new Option('--export-boundaries <file>', 'Save the boundaries: for Hadoop if the name ends in .lst, else as JSON.'),
    new Option('--export-long', 'Export whole numbers as LongWritable, even if they fit IntWritable.'),
  ]);
  addGroup(program, 'Spark (with --parts; INPUT and DIR may then be URIs):', [
    new Option('--spark <master>', 'Run the job on Apache Spark: local[4], spark://HOST:7077 or yarn.'),
    new Option('--spark-arg <arg>', 'Pass one argument to spark-submit. Repeat it for several.').argParser(
      (arg: string, earlier: string[] = []) => [...earlier, arg],
    ),
  ]);
  addGroup(program, 'Tuning:', flagsFor(RESOURCE_OPTIONS));
  addGroup(program, "GNU sort's spelling:", gnuOptions());
  program.addOption(quiet()).version(version, '--version', 'Show the version.');
  addHelp(program);

  const verify = program
    .command('verify')
    .description("Check an output folder's order, counts and checksums.")
    .argument('<DIR>', 'The output folder.')
    .argument('[INPUT...]', 'The inputs, to check that the folder holds exactly their records.')
    .addOption(quiet())
    .helpOption('-h, --help', 'Show this help.')
    .addHelpText('after', VERIFY_EXAMPLES)
    .action(async (dir: string, inputNames: string[]) => {
      const { verifyCommand } = await import('./verify-command');
      await verifyCommand(dir, inputNames, verify.optsWithGlobals<Flags>());
    });
  addGroup(verify, 'Reading:', flagsFor([...READING_OPTIONS, 'unique']));
  return program;
}
