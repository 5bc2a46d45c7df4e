import type { VNode } from 'preact';
import type { Tab } from '../../protocol';

const TITLES: Record<Tab, string> = { overview: 'Overview', merge: 'Merge', output: 'Output', history: 'History' };
export const TABS = Object.keys(TITLES) as Tab[];

export function Tabs({ tab, onChange }: { tab: Tab; onChange: (tab: Tab) => void }): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    const at = TABS.indexOf(tab);
    const targets: Partial<Record<string, number>> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const next = TABS[(target + TABS.length) % TABS.length];
    onChange(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {TABS.map((each) => (
        <button
          id={`tab-${each}`}
          role="tab"
          aria-selected={each === tab}
          aria-controls={`view-${each}`}
          tabIndex={each === tab ? 0 : -1}
          onClick={() => onChange(each)}
        >
          {TITLES[each]}
        </button>
      ))}
    </div>
  );
}
