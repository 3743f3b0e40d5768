/** Loaded at first use, since it takes longer than reading most headers. */
export async function loadSharp() {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}
