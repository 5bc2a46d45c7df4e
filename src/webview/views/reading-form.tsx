import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { FORMAT_NAMES, formatKeySpec, KEY_TYPE_NAMES, type KeySpec } from '../../engine';
import type { Changes, JobView } from '../../protocol';
import { host } from '../host';
import { Button, Check, Choice, type Control, Form, Quoting, TextField } from '../widgets/controls';
import { IconButton } from '../widgets/icon';

const TYPES = ['auto', ...KEY_TYPE_NAMES] as const;

/** How the input was read. It unfolds into a control for each guess. */
export function ReadingForm({ job }: { job: JobView }): VNode {
  const { reading, report } = job;
  const asRead = {
    format: reading.format,
    delimiter: reading.delimiter === '\t' ? 'tab' : (reading.delimiter ?? ''),
    header: reading.header ?? false,
    encoding: reading.encoding ?? '',
    locale: String(report?.options.locale ?? ''),
    unique: report?.options.unique === true,
  };
  const keysAsRead = reading.keys.map(({ field, type, descending }): KeySpec => ({
    field: field.name,
    type,
    descending,
  }));

  // Only what the user touches is sent, so that the rest is guessed afresh to go with it.
  const [edits, setEdits] = useState<Partial<typeof asRead>>({});
  const [editedKeys, setKeys] = useState<KeySpec[]>();
  const values = { ...asRead, ...edits };
  const isOtherFormat = values.format !== asRead.format;
  const keys = editedKeys ?? (isOtherFormat ? [] : keysAsRead);
  const bind = <Name extends keyof typeof asRead>(name: Name): Omit<Control<(typeof asRead)[Name]>, 'label'> => ({
    value: values[name],
    onChange: (value) => setEdits({ ...edits, [name]: value }),
  });

  function submit(): void {
    const changes: Changes = isOtherFormat ? { keys: null, delimiter: null, header: null } : {};
    for (const [name, value] of Object.entries(edits)) changes[name as keyof Changes] = value === '' ? null : value;
    if (editedKeys) changes.keys = editedKeys.length > 0 ? editedKeys.map(formatKeySpec) : null;
    // Boundaries are values of the old key, in the old order.
    if ('keys' in changes && report?.options.partitioner === 'range') {
      Object.assign(changes, { partitioner: 'balanced', boundaries: null, partitions: job.parts.length });
    }
    host.runAgain(job.id, changes);
  }

  return (
    <details class="reading">
      <summary>
        <Quoting text={job.summary} /> <span class="link">Change</span>
      </summary>
      <Form class="reading-form" onSubmit={submit}>
        <div class="controls">
          <Choice label="Format" options={FORMAT_NAMES} {...bind('format')} />
          {values.format === 'csv' && <TextField label="Delimiter" placeholder="auto" {...bind('delimiter')} />}
          <TextField label="Encoding" placeholder="auto" {...bind('encoding')} />
          <TextField label="Locale" placeholder="auto" {...bind('locale')} />
          {values.format === 'csv' && <Check label="Header row" {...bind('header')} />}
          <Check label="Remove duplicates" {...bind('unique')} />
        </div>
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
        <div class="buttons">
          <button class="primary">Sort This Way</button>
          <Button
            onClick={() => setKeys([...keys, { field: String(keys.length + 1), type: 'auto', descending: false }])}
          >
            Add Key
          </Button>
        </div>
      </Form>
    </details>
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
      <Choice label="Type" options={TYPES} value={spec.type} onChange={(type) => onChange({ type })} />
      <Check label="Descending" value={spec.descending} onChange={(descending) => onChange({ descending })} />
      <IconButton icon="close" label={`Remove key ${index + 1}`} onClick={props.onRemove} />
    </div>
  );
}
