import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PartView } from '../../engine/browse';
import { Icon, type IconName } from './icon';

export interface Control<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export function Button(props: {
  look?: 'primary' | 'secondary' | 'link';
  title?: string;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}): VNode {
  const { look = 'secondary', ...rest } = props;
  return <button type="button" class={look} {...rest} />;
}

export function Choice<Value extends string>(props: Control<Value> & { options: readonly Value[] }): VNode {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select value={props.value} onChange={(event) => props.onChange(event.currentTarget.value as Value)}>
        {props.options.map((option) => (
          <option value={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export function TextField(props: Control<string> & { placeholder?: string; list?: string; wide?: boolean }): VNode {
  return (
    <label class={props.wide ? 'field wide' : 'field'}>
      <span>{props.label}</span>
      <input
        type="text"
        spellcheck={false}
        value={props.value}
        placeholder={props.placeholder}
        list={props.list}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}

/** Reports only valid numbers, and leaves what is half typed alone. */
export function NumberField(props: Control<number> & { min: number; max?: number; step?: 'any' }): VNode {
  const { label, value, onChange, ...limits } = props;
  return (
    <label class="field number">
      <span>{label}</span>
      <input
        type="number"
        required
        {...limits}
        ref={(input) => {
          if (input && document.activeElement !== input) input.value = String(value);
        }}
        onInput={({ currentTarget: input }) => input.validity.valid && onChange(input.valueAsNumber)}
        onBlur={({ currentTarget: input }) => (input.value = String(value))}
      />
    </label>
  );
}

export function Check({ label, value, onChange }: Control<boolean>): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

/** Fields that Enter submits, once the browser finds them valid. */
export function Form(props: { class?: string; onSubmit: () => void; children: ComponentChildren }): VNode {
  return (
    <form
      class={props.class ?? 'controls'}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

export function Notice({ icon, children }: { icon: IconName; children: ComponentChildren }): VNode {
  return (
    <div class="notice" role={icon === 'error' ? 'alert' : undefined}>
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}

/** One of the engine's sentences, with what it puts in backquotes set as code. */
export function Quoting({ text }: { text: string }): VNode {
  return <span>{text.split(/`([^`]+)`/).map((piece, i) => (i % 2 === 1 ? <code>{piece}</code> : piece))}</span>;
}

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
