/** Makes control characters in a name or message visible, so that they cannot drive the terminal. */
const plain = (text: string): string =>
  text.replaceAll(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

export const tell = (line: string): void => console.error(plain(line));

/** A shape takes one line. Any other list takes a line for each item. */
function linesOf(value: unknown): string[] {
  if (value === null) return [];
  if (typeof value !== 'object') return [String(value)];
  if (!Array.isArray(value))
    return [
      Object.entries(value)
        .flatMap((pair) => (pair[1] ? pair.join(' ') : []))
        .join(', '),
    ];
  if (typeof value[0] === 'number') return [value.join(' × ')];
  const cell = (part: unknown) =>
    typeof part === 'number' ? String(Number(part.toPrecision(7))).padStart(11) : part;
  return value.map((item) =>
    typeof item === 'object' ? Object.values(item).map(cell).join('  ') : item,
  );
}

/** Prints a result as JSON, or as aligned lines. JSON has no infinity or NaN, so those are null. */
export function print(fields: Record<string, unknown>, json?: boolean): void {
  if (json) return console.log(JSON.stringify(fields));
  const width = Math.max(...Object.keys(fields).map((name) => name.length));
  for (const [name, value] of Object.entries(fields)) {
    for (const [i, line] of linesOf(value).entries())
      console.log(plain(`${(i === 0 ? name : '').padEnd(width)}  ${line}`));
  }
}
