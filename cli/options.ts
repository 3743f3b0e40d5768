import { InvalidArgumentError, Option } from 'commander';
import { areAxes } from '../core/array/info';
import { DTYPES } from '../core/array/samples';
import { USUAL_SETTLE_SECONDS } from '../core/batch/watch';
import { OUTPUT_EXTENSIONS, WRITABLE } from '../core/formats';
import { kebab } from '../core/project/command';
import { exportSettings, isNamePattern, NAME_RULE, USUAL_QUALITY } from '../core/project/settings';

const UNITS: Record<string, number> = { kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30 };

/** An option whose `parse` gives nothing for a value that is not `allowed`. */
const parsed = (flags: string, help: string, allowed: string, parse: (text: string) => unknown) =>
  new Option(flags, help).argParser((text) => {
    const value = parse(text);
    if (!value && value !== 0) throw new InvalidArgumentError(`It must be ${allowed}.`);
    return value;
  });

export const jsonOption = () => new Option('--json', 'print the result as JSON');

export const readingOptions = () => [
  parsed(
    '--axes <letters>',
    'name the axes, such as YXC or ZYX',
    'different letters from T, Z, Y, X and C',
    (text) => (areAxes(text.toUpperCase()) ? text.toUpperCase() : undefined),
  ),
  new Option('--variable <name>', 'which array to read, from a file that has several'),
  new Option('--stack', "read a folder's numbered pictures as one stack"),
];

export const exportOptions = () => [
  new Option('-o, --output <path>', 'a file for one input, or a folder').makeOptionMandatory(),
  parsed(
    '--format <name>',
    'tiff, ome-tiff, nifti, nii.gz, mat, npy, png, jpeg, webp, csv, tsv, txt, or npz for compressed factors',
    `one of ${OUTPUT_EXTENSIONS.map((each) => each.slice(1)).join(' ')}`,
    (text) => {
      const name = text.toLowerCase().replace(/^\./, '');
      return (
        WRITABLE.find(({ id }) => id === name)?.extensions[0] ??
        OUTPUT_EXTENSIONS.find((each) => each === `.${name}`)
      );
    },
  ),
  new Option(
    '--dtype <type>',
    "the output's sample type, to which values are rounded and clamped",
  ).choices(DTYPES),
  parsed(
    '--window <LOW:HIGH|auto>',
    "map this range onto all of an integer type's, or onto 0..1",
    'auto, or two rising numbers such as 0:4095',
    (text) => {
      if (text === 'auto') return text;
      const range = text.split(':').map((part) => (part ? Number(part) : NaN));
      return range.length === 2 && range.every(Number.isFinite) && range[0]! < range[1]! && range;
    },
  ),
  parsed(
    '--quality <1..100>',
    `of a JPEG (default: ${USUAL_QUALITY})`,
    'a whole number from 1 to 100',
    (text) => exportSettings.shape.quality.safeParse(Number(text)).data,
  ),
  parsed(
    '--name <pattern>',
    "of each output in a folder, such as '{name}-{steps}'",
    NAME_RULE,
    (text) => isNamePattern(text) && text,
  ),
  new Option('--split', 'write a folder with a file for each plane'),
  new Option('--compress', 'write TIFF with Deflate (default: as the input is)'),
  new Option('--no-compress', 'write TIFF uncompressed'),
  new Option(
    '--strip-metadata',
    "leave out EXIF, XMP, text and the input's header; keep calibration, colour profile and density",
  ),
  new Option('--overwrite', 'replace files that are in the way, but never an input'),
  new Option('--report <file>', 'write a CSV table of every file and how it went'),
  parsed(
    '--gpu-memory <size>',
    'the most GPU memory to use (default: 1GB)',
    'a size such as 256MB or 2GB',
    (text) => {
      const [, amount, unit] = /^([\d.]+) ?([kmg])i?b?$/.exec(text.toLowerCase()) ?? [];
      return Number(amount) * UNITS[`${unit}b`]! || undefined;
    },
  ),
  new Option('--json', 'print progress and results as JSON lines'),
];

export const watchOptions = () => [
  new Option('--watch', 'go on, and take each new file once it is complete; Ctrl+C ends it'),
  parsed(
    '--settle <seconds>',
    `with --watch, how long a file must stay the same (default: ${USUAL_SETTLE_SECONDS})`,
    'a number of seconds',
    (text) => /^\d*\.?\d+$/.test(text) && Number(text),
  ),
];

/** They go to sbatch as they are, and hold for each task. */
export const PASSED_ON = {
  partition: 'the partition to run in',
  gpus: 'the GPUs of each task, such as 1 or a100:1',
  gres: 'other resources of each task, such as gpu:1',
  cpusPerTask: 'the cores of each task',
  mem: 'the memory of each task, such as 8G',
  time: "each task's time limit, such as 2:00:00",
  account: 'the account to charge',
  qos: 'the quality of service',
  constraint: 'the features that a node must have',
};

export const slurmOptions = () => [
  parsed(
    '--tasks <count>',
    'the most tasks in the array',
    'a whole number from 1 up',
    (text) => /^[1-9]\d*$/.test(text) && Number(text),
  ).default(8),
  ...Object.entries(PASSED_ON).map(([name, help]) => new Option(`--${kebab(name)} <value>`, help)),
  new Option(
    '--sbatch <option>',
    'any other option of sbatch, such as --sbatch=--nice=10; may be repeated',
  ).argParser((option, earlier: string[] = []) => [...earlier, option]),
  new Option('--no-wait', 'return once it is submitted'),
];
