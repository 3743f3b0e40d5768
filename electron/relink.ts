import { join, parse, sep } from 'node:path';

/**
 * From where one file was and where it is, gives where others may be. The two paths end alike, and what
 * comes before that is the folder that has moved.
 */
export function movedLike(was: string, is: string): (path: string) => string {
  const [from, to] = [parse(was).dir.split(sep), parse(is).dir.split(sep)];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  const [before, after] = [from.join(sep) + sep, to.join(sep) + sep];
  return (path) => {
    if (path === was) return is;
    return (path + sep).startsWith(before) ? join(after, path.slice(before.length), '.') : path;
  };
}
