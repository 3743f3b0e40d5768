// Writes out a short Fourier transform as WGSL with no loops, so that its samples stay in registers.

/** Declares a value, and gives its name. */
type Name = (expression: string) => string;

const range = (length: number): number[] => [...Array(length).keys()];

/** z · exp(−2πi k / n). */
function rotated(z: string, k: number, n: number): string {
  const quarter = [z, `vec2f(${z}.y, -${z}.x)`, `(-${z})`, `vec2f(-${z}.y, ${z}.x)`][
    ((4 * k) / n) % 4
  ];
  const angle = (-2 * Math.PI * k) / n;
  return quarter ?? `times(${z}, vec2f(${Math.cos(angle)}, ${Math.sin(angle)}))`;
}

/** By the definition, with opposite samples taken in pairs. */
function ofOddPrime([first, ...rest]: string[], name: Name): string[] {
  const n = rest.length + 1;
  const pairs = (sign: string) =>
    range(rest.length / 2).map((j) => name(`${rest[j]} ${sign} ${rest.at(-1 - j)}`));
  const [sums, differences] = [pairs('+'), pairs('-')];
  const result = [name([first, ...sums].join(' + '))];
  for (let k = 1; k < n / 2; k++) {
    const weighed = (terms: string[], wave: (angle: number) => number) =>
      terms.map((term, j) => `${term} * (${wave((2 * Math.PI * (j + 1) * k) / n)})`).join(' + ');
    const even = name(`${first} + ${weighed(sums, Math.cos)}`);
    const odd = rotated(name(weighed(differences, Math.sin)), 1, 4);
    [result[k], result[n - k]] = [name(`${even} + ${odd}`), name(`${even} - ${odd}`)];
  }
  return result;
}

/** By Cooley and Tukey's splitting. */
function transformed(samples: string[], name: Name): string[] {
  const n = samples.length;
  if (n === 2) return [name(samples.join(' + ')), name(samples.join(' - '))];
  const radix = [4, 2, 3, 5].find((each) => n % each === 0 && each < n);
  if (!radix) return ofOddPrime(samples, name);
  const parts = range(radix).map((j) =>
    transformed(
      samples.filter((_, i) => i % radix === j),
      name,
    ),
  );
  const columns = range(n / radix).map((k) =>
    transformed(
      parts.map((part, j) => name(rotated(part[k]!, j * k, n))),
      name,
    ),
  );
  return range(n).map((k) => columns[k % columns.length]![Math.floor(k / columns.length)]!);
}

/** Statements that transform the first `length` entries of the array that `samples` points to. */
export function codelet(length: number): string {
  const lines: string[] = [];
  const name: Name = (expression) => `z${lines.push(`let z${lines.length + 1} = ${expression};`)}`;
  const result = transformed(
    range(length).map((i) => name(`samples[${i}]`)),
    name,
  );
  return [...lines, ...result.map((z, i) => `samples[${i}] = ${z};`)].join('\n');
}
