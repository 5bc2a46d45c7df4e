import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PartView } from '../../protocol';

export function PartPicker(props: { parts: PartView[]; part: number; onChange: (part: number) => void }): VNode {
  const options = useMemo(
    () => props.parts.map(({ name }, index) => <option value={index}>{name}</option>),
    [props.parts],
  );
  return (
    <label class="field">
      <span>Part</span>
      <select value={props.part} onChange={(event) => props.onChange(Number(event.currentTarget.value))}>
        {options}
      </select>
    </label>
  );
}
