// VS Code reads markup in some of its strings, and ours quote the user's data and file names.

/** Notifications, and the messages of an input box, turn `[text](command:…)` into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Quick picks and the status bar turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}
