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
    const length = constants[bound];
    if (typeof length !== 'number')
      throw new Error(`cannot unroll up to ${bound}: it is not given`);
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

/** Reads a kernel's `struct Params` of 32-bit scalars, vec2 and vec4, and returns what fills it. */
export function paramsPacker(source: string): (params: Params) => Int32Array {
  const struct = /struct Params \{([^}]*)\}/.exec(source)![1]!;
  let words = 0;
  const fields = [...struct.matchAll(/^ *(\w+): (?:vec([24]))?([fiu])/gm)].map(
    ([, name, size, type]) => {
      const length = Number(size ?? 1);
      const offset = Math.ceil(words / length) * length;
      words = offset + length;
      return { name: name!, offset, isFloat: type === 'f' };
    },
  );
  return (params) => {
    const floats = new Float32Array(Math.ceil(words / 4) * 4);
    const integers = new Int32Array(floats.buffer);
    for (const { name, offset, isFloat } of fields) {
      const value = params[name];
      if (value === undefined) throw new Error(`the kernel parameter ${name} is not given`);
      (isFloat ? floats : integers).set(Array.isArray(value) ? value : [value], offset);
    }
    return integers;
  };
}
