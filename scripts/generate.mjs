// Writes what derives from the engine's `OPTIONS`: the settings in package.json, and the tables of docs/options.md.
// With --check it only fails if they are out of date.
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import prettier from 'prettier';
import * as z from 'zod/mini';
import { main, readJson, root } from './tools.mjs';

async function importSource(file) {
  const options = { absWorkingDir: root, entryPoints: [file], bundle: true, format: 'esm', write: false };
  const [{ text }] = (await esbuild.build(options)).outputFiles;
  return import(`data:text/javascript;base64,${Buffer.from(text).toString('base64')}`);
}

const { OPTIONS, OPTION_NAMES, PARTITION_OPTIONS, RESOURCE_OPTIONS } = await importSource('src/engine/base/options.ts');

const READING_OPTIONS = OPTION_NAMES.filter((name) => ![...PARTITION_OPTIONS, ...RESOURCE_OPTIONS].includes(name));

const jsonSchemaOf = (name) => z.toJSONSchema(OPTIONS[name].schema);

/** A shape that the Settings editor can show, whose default is one that src/extension/settings.ts reads as unset. */
function shapeOf(name) {
  const { type, anyOf, items, minimum, maximum, enum: values } = jsonSchemaOf(name);
  const guessed = (choices, kind) => ({
    type: [kind, 'null'],
    enum: [null, ...choices],
    enumItemLabels: ['auto', ...choices.map(String)],
    default: null,
  });
  if (name === 'header') return guessed([true, false], 'boolean');
  if (values) return values.includes('auto') ? { type, enum: values, default: 'auto' } : guessed(values, type);
  if (type === 'boolean') return { type, default: false };
  if (type === 'array') return { type, items, default: [] };
  if (type === 'integer' || type === 'number') {
    return { type: [type, 'null'], minimum, ...(maximum < Number.MAX_SAFE_INTEGER && { maximum }), default: null };
  }
  const pattern = anyOf?.[0].pattern;
  const patternErrorMessage = `Expected ${OPTIONS[name].expects}.`;
  return { type: 'string', ...(pattern && { pattern: `^$|${pattern}`, patternErrorMessage }), default: '' };
}

function settingOf(name) {
  const isPath = name === 'script' || name === 'tempDir';
  const pathNote = isPath ? ' A relative path starts at the workspace folder.' : '';
  const scope = READING_OPTIONS.includes(name) ? 'language-overridable' : 'resource';
  return { ...shapeOf(name), scope, description: OPTIONS[name].description + pathNote };
}

/** The settings that are not job options. */
const JOB_SETTINGS = {
  jobs: {
    type: 'array',
    items: {
      type: 'object',
      required: ['files'],
      additionalProperties: false,
      properties: {
        files: { type: 'string', description: 'A glob. Without a slash it names files in any folder.' },
        ...Object.fromEntries(
          OPTION_NAMES.map((name) => {
            const { type, items, enum: values } = jsonSchemaOf(name);
            const shape = { type: type && [type, 'null'], items, enum: values && [...values, null] };
            return [name, { ...shape, description: OPTIONS[name].description }];
          }),
        ),
      },
    },
    default: [],
    scope: 'resource',
    description:
      'Options that are saved for some files, such as { "files": "orders*.csv", "keys": ["total"] }. The first that matches is laid over the other settings.',
  },
};
const HISTORY_SETTINGS = {
  historyLimit: {
    ...shapeOf('memory'),
    default: '10g',
    scope: 'machine',
    description: 'The disk space that the outputs of earlier jobs may take. The oldest go first.',
  },
};
const SPARK_SETTINGS = {
  'spark.master': {
    type: 'string',
    default: '',
    scope: 'machine-overridable',
    description: 'The Spark master to submit to, such as local[4] or spark://host:7077.',
  },
  'spark.home': {
    type: 'string',
    default: '',
    scope: 'machine-overridable',
    description: "Spark's folder. By default SPARK_HOME, or the spark-submit on the PATH.",
  },
  'spark.submitArgs': {
    type: 'array',
    items: { type: 'string' },
    default: [],
    scope: 'machine-overridable',
    description: 'Further arguments for spark-submit, one an item.',
  },
};

const settingsOf = (names) => Object.fromEntries(names.map((name) => [name, settingOf(name)]));

const configuration = Object.entries({
  'Saved Jobs': JOB_SETTINGS,
  'Records and Keys': settingsOf(READING_OPTIONS),
  Partitioner: settingsOf(PARTITION_OPTIONS),
  'Memory and Disk': { ...settingsOf(RESOURCE_OPTIONS), ...HISTORY_SETTINGS },
  Spark: SPARK_SETTINGS,
}).map(([title, settings], order) => ({
  title,
  order,
  properties: Object.fromEntries(
    Object.entries(settings).map(([name, setting], order) => [`totalSort.${name}`, { ...setting, order }]),
  ),
}));

const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function flagOf(name) {
  if (name === 'keys') return '`--key`, repeatable';
  if (name === 'header') return '`--header`, `--no-header`';
  return `\`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}\``;
}

const optionTable = (names) =>
  table(
    ['Option', 'Flag', 'Value', 'Meaning'],
    names.map((name) => [`\`${name}\``, flagOf(name), OPTIONS[name].expects, OPTIONS[name].description]),
  );

const manifest = readJson('package.json');

const tables = {
  commands: table(
    ['Title', 'Command'],
    manifest.contributes.commands.map(({ category, title, command }) => [
      category ? `${category}: ${title}` : title,
      `\`${command}\``,
    ]),
  ),
  reading: optionTable(READING_OPTIONS),
  partitioner: optionTable(PARTITION_OPTIONS),
  resources: optionTable(RESOURCE_OPTIONS),
  settings: table(
    ['Setting', 'Meaning'],
    Object.entries({ ...JOB_SETTINGS, ...HISTORY_SETTINGS, ...SPARK_SETTINGS }).map(([name, setting]) => [
      `\`totalSort.${name}\``,
      setting.description + (setting.default.length > 0 ? ` By default ${setting.default}.` : ''),
    ]),
  ),
};

const rewrites = {
  'package.json': () =>
    JSON.stringify({ ...manifest, contributes: { ...manifest.contributes, configuration } }, null, 2),
  'docs/options.md': (text) =>
    text.replace(/(<!-- generated: (\w+) -->)[^]*?(<!-- end -->)/g, (_, start, name, end) =>
      [start, tables[name], end].join('\n\n'),
    ),
};

await main(async () => {
  for (const [name, rewrite] of Object.entries(rewrites)) {
    const filepath = path.join(root, name);
    const text = fs.readFileSync(filepath, 'utf8');
    const fresh = await prettier.format(rewrite(text), { ...(await prettier.resolveConfig(filepath)), filepath });
    if (fresh === text) continue;
    if (process.argv.includes('--check')) throw new Error(`${name} is out of date. Run: npm run generate`);
    fs.writeFileSync(filepath, fresh);
  }
});
