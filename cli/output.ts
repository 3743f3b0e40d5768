/** Makes control characters in a name or message visible, so that they cannot drive the terminal. */
export const plain = (text: string): string =>
  text.replaceAll(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

export const tell = (line: string): void => console.error(plain(line));

/** Prints a result as JSON, or as one aligned line for each field. JSON has no infinity or NaN, so those are null. */
export function print(fields: Record<string, unknown>, json?: boolean): void {
  if (json) return console.log(JSON.stringify(fields));
  const shown = Object.entries(fields).filter(([, value]) => value !== null);
  const width = Math.max(...shown.map(([name]) => name.length));
  for (const [name, value] of shown) {
    console.log(
      plain(`${name.padEnd(width)}  ${Array.isArray(value) ? value.join(' × ') : String(value)}`),
    );
  }
}

export const kebab = (name: string): string =>
  name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
