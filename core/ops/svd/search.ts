import { clamp } from '../../clamp';

const MOST_TRIES = 30;
const LONGEST_STRIDE = 64;

interface Try<T> {
  value: T;
  /** Of what is allowed. */
  share: number;
}

/**
 * Looks for the largest x at which a rising share is at most 1, and is content within `slack` of that. If there
 * is none, it gives the try at the least x. It is the secant method on logarithms, kept inside its bracket.
 */
export async function largestWithin<T>(
  start: number,
  [least, most]: [number, number],
  slack: number,
  attempt: (x: number) => Try<T> | Promise<Try<T>>,
): Promise<Try<T>> {
  let pass, fail, last;
  for (let tries = 0, x = clamp(start, least, most); tries < MOST_TRIES; tries++) {
    const tried = { x, ...(await attempt(x)) };
    if (tried.share <= 1) pass = tried;
    else fail = tried;
    if (pass ? pass.share >= 1 - slack || pass.x === most : x === least) break;
    if (pass && fail && fail.x / pass.x < 1 + slack / 2) break;

    const slope = last ? Math.log(tried.share / last.share) / Math.log(x / last.x) : 1.5;
    const stride = ((1 - slack / 2) / tried.share) ** (1 / clamp(slope || 0, 2 ** -tries, 3));
    x = clamp(x * clamp(stride, 1 / LONGEST_STRIDE, LONGEST_STRIDE), least, most);
    if (pass && fail && !(x > pass.x && x < fail.x)) x = Math.sqrt(pass.x) * Math.sqrt(fail.x);
    last = tried;
  }
  return (pass ?? fail)!;
}
