export const dot = (a: number[], b: number[]): number =>
  a.reduce((sum, value, i) => sum + value * b[i]!, 0);

export const cross = (a: number[], b: number[]): number[] =>
  [1, 2, 0].map((i) => a[i]! * b[(i + 1) % 3]! - a[(i + 1) % 3]! * b[i]!);

export const times = (a: number[], factor: number): number[] => a.map((value) => value * factor);

export const minus = (a: number[], b: number[]): number[] => a.map((value, i) => value - b[i]!);

export const norm = (a: number[]): number => Math.hypot(...a);
