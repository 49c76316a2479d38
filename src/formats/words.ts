// Words for people to read, in a terminal or on a page.

/** `1 cell`, `2,064 cells`, `3 tries`. */
export function plural(count: number, one: string, many = `${one.replace(/(?<=[^aeiou])y$/, 'ie')}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`
}

/** Text as one word of a command that is to be pasted. */
export function shellWord(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}
