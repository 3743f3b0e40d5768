/** A cause or note from the engine as a sentence for the window, less its command-line options. */
export function sentence(text: string): string {
  const bare = text.replaceAll(/ \(--[^)]*\)/g, '');
  // A file's name keeps its case.
  return (
    bare.replace(/^[a-z](?![^\s:]*[./\\]\S)/, (letter) => letter.toUpperCase()) +
    (bare.endsWith('.') ? '' : '.')
  );
}
