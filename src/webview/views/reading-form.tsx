import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  FORMAT_NAMES,
  formatKeySpec,
  type InputSchema,
  type JobOptions,
  KEY_TYPE_NAMES,
  type KeySpec,
  specOf,
} from '../../engine';
import type { Changes, JobView } from '../../protocol';
import { host } from '../host';
import { Button, Check, Choice, type Control, Form, Quoting, TextField } from '../widgets/controls';
import { IconButton } from '../widgets/icon';

const TYPES = ['auto', ...KEY_TYPE_NAMES] as const;

/** The options that the form has a control for, as its controls hold them. */
type Values = Record<'format' | 'quote' | 'keep' | TextOption, string> &
  Record<'header' | 'unique' | 'count' | 'shuffle', boolean>;
type TextOption = 'delimiter' | 'comment' | 'array' | 'zone' | 'encoding' | 'locale' | 'top' | 'seed';
type Bind = <Name extends keyof Values>(name: Name) => Omit<Control<Values[Name]>, 'label'>;

/** What belongs to one format, and is guessed afresh for another. */
const LAYOUT = { keys: null, delimiter: null, header: null, quote: null, comment: null, array: null };

/** A format refuses an option that it has no use for. */
const FORMAT_OPTIONS: Partial<Record<string, string[]>> = {
  csv: ['delimiter', 'quote', 'comment', 'header'],
  lines: ['delimiter', 'comment', 'header'],
  json: ['array'],
};

const usesOption = (format: string, name: string): boolean => FORMAT_OPTIONS[format]?.includes(name) ?? false;

/** Counts are written in another format than their input has. */
const readingOf = ({ report, reading }: JobView): InputSchema => report?.inputReading ?? reading;

function valuesOf(
  { format, delimiter = '', header = false, encoding = '' }: InputSchema,
  options: JobOptions = {},
): Values {
  const {
    quote = 'auto',
    keep = 'first',
    comment = '',
    array = '',
    zone = '',
    locale = '',
    top = '',
    seed = '',
  } = options;
  const { unique = false, count = false, shuffle = false } = options;
  return {
    ...{
      format,
      delimiter: delimiter === '\t' ? 'tab' : delimiter,
      header,
      quote,
      comment,
      array,
      zone,
      encoding,
      locale,
    },
    ...{ unique, keep, count, top: String(top), shuffle, seed: String(seed) },
  };
}

/** Only what the user touched is sent, so that the rest is guessed afresh to go with it. */
function changesOf(edits: Partial<Values>, keys: KeySpec[] | undefined, isOtherFormat: boolean, job: JobView): Changes {
  const format = edits.format ?? readingOf(job).format;
  const changes: Changes = isOtherFormat ? { ...LAYOUT } : {};
  for (const [name, value] of Object.entries(edits)) {
    if (name in LAYOUT && !usesOption(format, name)) continue;
    const isNumber = (name === 'top' || name === 'seed') && /^\d+$/.test(String(value));
    changes[name as keyof Changes] = value === '' ? null : isNumber ? Number(value) : value;
  }
  if (keys) changes.keys = keys.length > 0 ? keys.map(formatKeySpec) : null;
  if (edits.unique === false) changes.keep = null;
  if (edits.shuffle === false) changes.seed = null;
  if (edits.shuffle) changes.keys = null;
  // Boundaries are values of the old key, in the old order.
  if ('keys' in changes && job.report?.options.partitioner === 'range') {
    Object.assign(changes, { partitioner: 'balanced', boundaries: null, partitions: job.parts.length });
  }
  return changes;
}

/** How the input was read. It unfolds into a control for each guess. */
export function ReadingForm({ job }: { job: JobView }): VNode {
  const reading = readingOf(job);
  const asRead = valuesOf(reading, job.report?.options);
  const keysAsRead = reading.keys.map(specOf);
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [editedKeys, setKeys] = useState<KeySpec[]>();
  const values = { ...asRead, ...edits };
  const isOtherFormat = values.format !== asRead.format;
  const keys = values.shuffle ? [] : (editedKeys ?? (isOtherFormat ? [] : keysAsRead));
  const bind: Bind = (name) => ({ value: values[name], onChange: (value) => setEdits({ ...edits, [name]: value }) });

  return (
    <details class="reading">
      <summary>
        <Quoting text={job.summary} /> <span class="link">Change</span>
      </summary>
      <Form
        class="reading-form"
        onSubmit={() => host.runAgain(job.id, changesOf(edits, editedKeys, isOtherFormat, job))}
      >
        <LayoutControls format={values.format} hasDates={keys.some(({ type }) => type === 'date')} bind={bind} />
        {keys.map((key, index) => (
          <KeyRow
            index={index}
            spec={key}
            onChange={(change) => setKeys(keys.with(index, { ...key, ...change }))}
            onRemove={() => setKeys(keys.toSpliced(index, 1))}
          />
        ))}
        <datalist id="columns">
          {reading.columns?.map((column) => (
            <option value={column} />
          ))}
        </datalist>
        <div class="controls">
          <Check label="Remove duplicates" {...bind('unique')} />
          {values.unique && <Choice label="Keep" options={['first', 'last']} {...bind('keep')} />}
          <Check label="Count each key" {...bind('count')} />
          <Check label="Shuffle" {...bind('shuffle')} />
          {values.shuffle && <TextField label="Seed" placeholder="random" {...bind('seed')} />}
          <TextField label="Top" placeholder="all" {...bind('top')} />
        </div>
        <div class="buttons">
          <button class="primary">Sort This Way</button>
          <Button
            disabled={values.shuffle}
            onClick={() => setKeys([...keys, { field: String(keys.length + 1), type: 'auto', descending: false }])}
          >
            Add Key
          </Button>
        </div>
      </Form>
    </details>
  );
}

function LayoutControls({ format, hasDates, bind }: { format: string; hasDates: boolean; bind: Bind }): VNode {
  return (
    <div class="controls">
      <Choice label="Format" options={FORMAT_NAMES} {...bind('format')} />
      {usesOption(format, 'delimiter') && <TextField label="Delimiter" placeholder="auto" {...bind('delimiter')} />}
      {usesOption(format, 'quote') && (
        <Choice label="Quotes" options={['auto', 'double', 'backslash', 'none']} {...bind('quote')} />
      )}
      {usesOption(format, 'comment') && <TextField label="Comment" placeholder="auto" {...bind('comment')} />}
      {usesOption(format, 'array') && <TextField label="Array" placeholder="auto" {...bind('array')} />}
      {(format === 'log' || hasDates) && <TextField label="Time zone" placeholder="none" {...bind('zone')} />}
      <TextField label="Encoding" placeholder="auto" {...bind('encoding')} />
      <TextField label="Locale" placeholder="auto" {...bind('locale')} />
      {usesOption(format, 'header') && <Check label="Header row" {...bind('header')} />}
    </div>
  );
}

function KeyRow(props: {
  index: number;
  spec: KeySpec;
  onChange: (change: Partial<KeySpec>) => void;
  onRemove: () => void;
}): VNode {
  const { index, spec, onChange } = props;
  return (
    <div class="controls" role="group" aria-label={`Key ${index + 1}`}>
      <TextField
        label={index === 0 ? 'Sort by' : 'Then by'}
        list="columns"
        value={spec.field}
        onChange={(field) => onChange({ field, type: 'auto' })}
      />
      <Choice label="Type" options={TYPES} value={spec.type} onChange={(type) => onChange({ type, args: undefined })} />
      {spec.type === 'order' && (
        <TextField
          label="Values, in order"
          placeholder="high,medium,low"
          value={spec.args?.join(',') ?? ''}
          onChange={(list) => onChange({ args: list.split(',') })}
        />
      )}
      <Check label="Descending" value={spec.descending} onChange={(descending) => onChange({ descending })} />
      <IconButton icon="close" label={`Remove key ${index + 1}`} onClick={props.onRemove} />
    </div>
  );
}
