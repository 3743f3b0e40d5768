/** Values fixed when a kernel is compiled. Each becomes a WGSL `const`, or an `alias` if it names a type. */
export type Constants = Record<string, number | boolean | string>;

/** Values for the fields of a kernel's `struct Params`. */
export type Params = Record<string, number | number[]>;

const MARKED_LOOP = /^( *)for \(var (\w+) = 0; \2 < (\w+); \2\+\+\) \{ \/\/ unroll\n([^]*?)^\1\}/gm;

/**
 * Writes out each loop marked `// unroll`. WGSL has no such hint, and an array stays in registers
 * only if every index into it is constant.
 */
function unroll(source: string, constants: Constants): string {
  return source.replace(MARKED_LOOP, (_, _indent, index: string, bound: string, inner: string) => {
    const length = Number(constants[bound] ?? bound);
    if (Number.isNaN(length)) throw new Error(`cannot unroll up to ${bound}: it is not given`);
    const body = unroll(inner, constants);
    return Array.from({ length }, (_, i) => `{ const ${index} = ${i};\n${body}}`).join('\n');
  });
}

export function specialise(source: string, constants: Constants): string {
  const declarations = Object.entries(constants).map(
    ([name, value]) => `${typeof value === 'string' ? 'alias' : 'const'} ${name} = ${value};\n`,
  );
  return declarations.join('') + unroll(source, constants);
}

/** Reads a kernel's `struct Params` of 32-bit scalars, vec2, vec4 and arrays of vec4, and returns what fills it. */
export function paramsPacker(
  source: string,
): (params: Params, into: DataView, offset: number) => void {
  const struct = /struct Params \{([^}]*)\}/.exec(source)![1]!;
  let words = 0;
  const fields = [
    ...struct.matchAll(/^ *(\w+): (?:array<)?(?:vec([24]))?([fiu])(?:, (\d+)>)?/gm),
  ].map(([, name, size = 1, type, count = 1]) => {
    const length = Number(size) * Number(count);
    const first = Math.ceil(words / Number(size)) * Number(size);
    words = first + length;
    return { name: name!, first, length, isFloat: type === 'f' };
  });
  return (params, into, offset) => {
    for (const { name, first, length, isFloat } of fields) {
      const field = params[name];
      for (let i = 0; i < length; i++) {
        const value = Array.isArray(field) ? field[i] : field;
        if (value === undefined) throw new Error(`the kernel parameter ${name} is not given`);
        if (isFloat) into.setFloat32(offset + 4 * (first + i), value, true);
        else into.setInt32(offset + 4 * (first + i), value, true);
      }
    }
  };
}
