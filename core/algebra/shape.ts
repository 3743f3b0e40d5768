import { countOf } from '../array/info';

/** As NumPy prints it. */
export const describeShape = (shape: number[]): string =>
  `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;

export const isSame = (a: number[], b: number[]): boolean =>
  a.length === b.length && a.every((value, i) => value === b[i]);

export const indicesOf = (list: unknown[]): number[] => [...list.keys()];

/** The shape that all of these stretch to, by NumPy's rule. `whole` are the shapes to name if there is none. */
export function broadcastShape(shapes: number[][], whole = shapes): number[] {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, i) => {
    const lengths = shapes.map((shape) => shape[i + shape.length - rank] ?? 1);
    const longest = Math.max(...lengths);
    if (lengths.every((length) => length === 1 || length === longest)) return longest;
    throw new Error(`the shapes ${whole.map(describeShape).join(' and ')} do not match`);
  });
}

/** Of samples with no gaps between them. `order` lists the axes from the slowest to the fastest. */
export function denseStrides(shape: number[], order = indicesOf(shape)): number[] {
  return shape.map((_, axis) =>
    countOf(order.slice(order.indexOf(axis) + 1).map((i) => shape[i]!)),
  );
}

/** The axes from the slowest to the fastest. One that is not walked along counts as slowest. */
export const orderOf = (strides: number[]): number[] =>
  indicesOf(strides).sort(
    (a, b) => (Math.abs(strides[b]!) || 2 ** 53) - (Math.abs(strides[a]!) || 2 ** 53),
  );

/**
 * The fewest axes that walk several arrays as `shape` does in `order`. Each is given by its length, and by
 * the fastest of the axes that it joins, whose strides it has.
 */
export function joinAxes(shape: number[], order: number[], strides: number[][]) {
  const joined: { length: number; axis: number }[] = [];
  for (const axis of order.filter((each) => shape[each]! > 1)) {
    const [last, length] = [joined.at(-1), shape[axis]!];
    if (last && strides.every((each) => each[last.axis] === each[axis]! * length))
      Object.assign(last, { length: last.length * length, axis });
    else joined.push({ length, axis });
  }
  return joined;
}

/** Each once, and after those that it is made from. */
export function ordered<T extends { args: T[] }>(...roots: T[]): T[] {
  const seen = new Set<T>();
  // A long chain would overflow the call stack.
  for (const stack = roots.toReversed(); stack.length > 0;) {
    const next = stack.at(-1)!.args.find((arg) => !seen.has(arg));
    if (next) stack.push(next);
    else seen.add(stack.pop()!);
  }
  return [...seen];
}

/** A copy in which `change` has seen each part, with its arguments changed already. */
export function rewritten<T extends { args: T[] }>(root: T, change: (copy: T, old: T) => T): T {
  const copies = new Map<T, T>();
  for (const old of ordered(root))
    copies.set(old, change({ ...old, args: old.args.map((arg) => copies.get(arg)!) }, old));
  return copies.get(root)!;
}
