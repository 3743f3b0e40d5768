// Which of the DICOM files in a folder belong together.

import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { withInput } from '../file';
import { decimals, readDataset } from './dataset';
import { TAG } from './tags';

export interface Group {
  paths: string[];
  /** The series' number. */
  number?: number;
  error?: Error;
}

/** One series may hold a scout view, several echoes, or magnitude and phase. */
const SHARED_TEXT = [TAG.seriesUid, TAG.imageType, TAG.echoNumber, TAG.photometric];
/** CR, DX, CT, ultrasound, MR, secondary capture, angiography, NM and PET. */
const IMAGE_CLASSES = /^1\.2\.840\.10008\.5\.1\.4\.1\.1\.([1-7]|12|20|128)(\.|$)/;
const SAME_DIRECTION = 1e-3;

const describe = (path: string) =>
  withInput(path, async (file) => {
    const { elements, pixels } = await readDataset(file);
    const text = (tag: string) => elements.string(tag) ?? '';
    const size = [TAG.rows, TAG.columns].map((tag) => elements.uint16(tag));
    const isAlone = decimals(elements, TAG.frameCount)[0]! > 1 || !text(TAG.seriesUid);
    return {
      path,
      // A file that was cut short has no pixels either, but its class is that of an image.
      isImage: Boolean(pixels || size[0]) || IMAGE_CLASSES.test(text(TAG.classUid)),
      key: isAlone
        ? path
        : String([
            SHARED_TEXT.map(text),
            size,
            decimals(elements, TAG.pixelSpacing).map((step) => step.toPrecision(4)),
          ]),
      orientation: decimals(elements, TAG.orientation),
      identity:
        text(TAG.instanceUid) &&
        String([TAG.instanceUid, TAG.position, TAG.instanceNumber].map(text)),
      number: decimals(elements, TAG.seriesNumber)[0],
    };
  });

type Member = Awaited<ReturnType<typeof describe>>;

/** Leaves out files that are not images. One that cannot be read is a group of its own. */
export async function groupSeries(paths: string[]): Promise<Group[]> {
  const damaged: Group[] = [];
  const byKey = new Map<string, Member[][]>();
  for (const path of paths) {
    // The reads do not wait, and the app scans on the thread that serves its window.
    await setImmediate();
    const member = await describe(path).catch(
      (error) => void damaged.push({ paths: [path], error }),
    );
    if (!member?.isImage) continue;
    const alike = byKey.getOrInsert(member.key, []);
    const isParallel = ([first]: Member[]) =>
      first!.orientation.every(
        (value, i) => Math.abs(value - member.orientation[i]!) < SAME_DIRECTION,
      );
    if (!alike.find(isParallel)?.push(member)) alike.push([member]);
  }
  return [...[...byKey.values()].flat().flatMap(groupsOf), ...damaged];
}

function groupsOf(members: Member[]): Group[] {
  const paths = members.map(({ path }) => path);
  const originals = new Map(members.map(({ identity, path }) => [identity || path, path]));
  if (originals.size === 1) return paths.map((path) => ({ paths: [path] }));
  const copy = members.find(({ identity, path }) => originals.get(identity || path) !== path);
  const error =
    copy &&
    new Error(
      `${basename(copy.path)} and ${basename(originals.get(copy.identity)!)} are the same slice; remove one`,
    );
  return [{ paths, number: members[0]!.number, error }];
}
