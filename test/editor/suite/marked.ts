// Documents in which « and » mark a selection, and ‸ a caret.

// prettier-ignore
const LANGUAGES = {
  txt: 'plaintext', csv: 'plaintext', ts: 'typescript', tsx: 'typescriptreact', js: 'javascript', py: 'python',
  md: 'markdown', rs: 'rust', rb: 'ruby', sh: 'shellscript', gitignore: 'ignore',
};

/** The text, and its selections as offsets. With no mark the caret is at the start. */
export function unmark(marked) {
  const selections = [];
  [...marked.matchAll(/[«»‸]/g)].forEach(({ 0: mark, index }, nth) => {
    if (mark === '»') selections.at(-1)[1] = index - nth;
    else selections.push([index - nth, index - nth]);
  });
  return { text: marked.replace(/[«»‸]/g, ''), selections: selections.length > 0 ? selections : [[0, 0]] };
}

/** `wishes` holds job options and the parts of an action alike. */
export function requestOf(marked, { order, allLevels, byColumn, way, saved, ...options }, name) {
  const ending = name.split('.').at(-1);
  return {
    name,
    language: LANGUAGES[ending] ?? ending,
    ...unmark(marked),
    options,
    order,
    allLevels,
    byColumn,
    way,
    saved,
  };
}
