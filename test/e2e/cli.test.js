import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bin } from '../../package.json';
import { matArray, matFile } from '../support/array-files';
import { dicomFile } from '../support/dicom-files';
import { stillgrain } from '../support/e2e';
import { infoOf, listed, load, save, scratch } from '../support/files';
import { meanReference } from '../support/mean-reference';
import { maxAbs, psnr, sameBits } from '../support/measures';
import { nlmReferenceImage } from '../support/nlm-reference';
import { withPhotons } from '../support/noises';
import { photoLike } from '../support/random';

const floats = photoLike(31, 23);
const levels = Uint8Array.from(floats, (value) => 255 * value);
const plane = (dtype) => infoOf('YX', [23, 31], dtype);

describe('stillgrain', () => {
  it('averages a 4-D stack in tiles in every format, but not across diffusion directions', async () => {
    const at = scratch({ 'in/dwi.bval': '0 1000 1000 1000 1000\n', 'in/dwi.bvec': '0 1 0 0 1\n' });
    const info = infoOf('TZYX', [5, 6, 23, 31], 'float32');
    const stack = photoLike(31, 23 * 30);
    const names = ['a.tif', 'b.nii.gz', 'c.mat', 'd.npy', 'dwi.nii.gz'];
    for (const name of names) await save(at('in', name), info, stack);
    const { status, stderr } = stillgrain(
      'mean',
      at('in'),
      '-o',
      at('out'),
      '--gpu-memory',
      '200KB',
    );
    expect(status).toBe(0);
    expect(stderr).toMatch(/dwi.nii.gz: it is a diffusion series/);
    for (const name of names) {
      const expected = meanReference(info, stack, [name.startsWith('dwi') ? 1 : 3, 3, 3, 3]);
      expect(
        maxAbs((await load(at('out', name), { order: 'TZYX' })).samples, expected),
      ).toBeLessThan(2e-6);
    }
    for (const table of ['dwi.bval', 'dwi.bvec'])
      expect(readFileSync(at('out', table))).toEqual(readFileSync(at('in', table)));

    const mixed = stillgrain(
      'mean',
      at('in/dwi.nii.gz'),
      '-o',
      at('t.nii'),
      '--size',
      't=5',
      '--json',
    );
    expect(mixed.json.files[0].steps).toEqual([{ op: 'mean', size: 'T=5,Z=1,Y=1,X=1' }]);
    const { samples } = await load(at('t.nii'), { order: 'TZYX' });
    expect(maxAbs(samples, meanReference(info, stack, [5, 1, 1, 1]))).toBeLessThan(2e-6);
  });

  it.each([
    [['mean', '--size', '4'], 2, '--size must be an odd number'],
    [['mean', '--size', 'Y=3,X=2'], 2, '--size must be an odd number'],
    [['mean', '--size', 'Z=3'], 1, 'a.npy: it has no Z axis, only YX'],
    [['mean', '--size', '21', '--gpu-memory', '1KB'], 1, 'too little for a tile and its halo'],
    [['nlm', '--volume'], 1, 'a.npy: it has no Z axis'],
  ])('refuses %j before any work', async (args, status, cause) => {
    const at = scratch();
    await save(at('a.npy'), plane('float32'), floats);
    const result = stillgrain(...args, at('a.npy'), '-o', at('out/b.npy'));
    expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(cause)]);
    expect(listed(at('out'))).toEqual([]);
  });

  it('denoises a stack to the same values in every format, and keeps its calibration', async () => {
    const at = scratch();
    const metadata = {
      spacing: { X: 0.1, Y: 0.1, Z: 0.5, T: 2 },
      spacingUnit: 'um',
      timeUnit: 's',
    };
    const stack = Uint16Array.from(photoLike(31, 23 * 12), (value) => 4000 * value);
    const names = ['a.tif', 'b.ome.tif', 'c.nii.gz', 'd.mat'];
    for (const name of names)
      await save(at('in', name), infoOf('TZCYX', [2, 3, 2, 23, 31], 'uint16', { metadata }), stack);
    expect(stillgrain('nlm', at('in'), '-o', at('out')).status).toBe(0);

    const results = await Promise.all(
      names.map((name) => load(at('out', name), { order: 'TZCYX' })),
    );
    expect(maxAbs(results[0].samples, stack)).toBeGreaterThan(10);
    for (const result of results)
      expect(result).toMatchObject({ metadata, samples: results[0].samples });
    expect(stillgrain('info', at('out/a.tif'), '--json').json).toMatchObject({
      axes: 'TZYXC',
      shape: [2, 3, 23, 31, 2],
      ...metadata,
    });
    expect(stillgrain('compare', at('out/c.nii.gz'), at('out/d.mat'), '--json').json.maxAbs).toBe(
      0,
    );
  });

  it('packs and unpacks a stack that is large enough for helper threads', async () => {
    const at = scratch();
    const samples = Uint16Array.from({ length: 24 << 20 }, (_, i) => Math.imul(i, i) >>> 20);
    await save(at('a.npy'), infoOf('ZYX', [24, 1024, 1024], 'uint16'), samples);
    for (const [from, to] of [
      ['a.npy', 'b.tif'],
      ['b.tif', 'c.nii.gz'],
      ['c.nii.gz', 'd.tif'],
    ])
      expect(stillgrain('convert', at(from), '-o', at(to), '--compress').status).toBe(0);
    expect(sameBits((await load(at('d.tif'))).samples, samples)).toBe(true);
  });

  it("takes a DICOM folder as one input, and lists a file's arrays", async () => {
    const slice = (z) =>
      dicomFile({
        series: '1',
        position: [0, 0, z],
        orientation: [1, 0, 0, 0, 1, 0],
        spacing: [1, 1],
        pixels: new Uint16Array(6).fill(z),
      });
    const at = scratch({
      'ct/a': slice(4),
      'ct/b': slice(2),
      'two.mat': matFile([matArray('p', [1, 2], [1, 2]), matArray('q', [2, 1], [3, 4])]),
    });
    expect(stillgrain('info', at('ct'), '--json').json).toMatchObject({
      shape: [2, 2, 3],
      spacing: { Z: 2 },
    });
    expect(stillgrain('convert', at('ct'), '-o', at('ct.npy')).status).toBe(0);
    expect((await load(at('ct.npy'))).samples[0]).toBe(2);

    expect(
      stillgrain('info', at('two.mat'), '--json').json.variables.map(({ name }) => name),
    ).toEqual(['p', 'q']);
    expect(stillgrain('convert', at('two.mat'), '-o', at('q.csv'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--variable'),
    });
    stillgrain('convert', at('two.mat'), '-o', at('q.csv'), '--variable', 'q');
    expect(readFileSync(at('q.csv'), 'utf8')).toBe('3\n4\n');
  });

  it('denoises one file as the reference does, by flags or by recipe', async () => {
    const values = { patch: 5, patchSigma: 1.5, search: 9, h: 0.05 };
    const at = scratch({
      'recipe.json': JSON.stringify({ version: 1, steps: [{ op: 'nlm', ...values }] }),
    });
    await save(at('a.npy'), plane('float32'), floats);
    expect(
      stillgrain(
        'nlm',
        at('a.npy'),
        '-o',
        at('b.npy'),
        ...'--patch 5 --patch-sigma 1.5 --search 9 --h 0.05'.split(' '),
      ).status,
    ).toBe(0);
    expect(stillgrain('run', at('recipe.json'), at('a.npy'), '-o', at('out')).status).toBe(0);
    expect(
      maxAbs((await load(at('b.npy'))).samples, nlmReferenceImage([floats], 31, values)),
    ).toBeLessThan(1e-5);
    expect(stillgrain('compare', at('b.npy'), at('out/a.npy'), '--json').json).toMatchObject({
      maxAbs: 0,
      psnr: null,
    });
  });

  it('denoises photon counts with nothing given, and reports the noise that it found', async () => {
    const at = scratch();
    const means = Float32Array.from({ length: 96 * 96 }, (_, i) => 2 + (i % 96) / 2);
    const counts = withPhotons(means);
    await save(at('a.tif'), infoOf('YX', [96, 96], 'uint16'), Uint16Array.from(counts));
    const { json } = stillgrain('denoise', at('a.tif'), '-o', at('b.tif'), '--json');
    expect(json.files[0].steps[0].gain).toBeCloseTo(1, 0.4);
    expect(psnr(means, (await load(at('b.tif'))).samples)).toBeGreaterThan(
      psnr(means, counts) + 12,
    );
    expect(
      stillgrain('denoise', at('a.tif'), '-o', at('c.tif'), '--rician', '--gain=2'),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Rician noise has no gain'),
    });
  });

  it('does not round an integer input that is exported as floats', async () => {
    const at = scratch();
    await save(at('a.png'), plane('uint8'), levels);
    stillgrain('nlm', at('a.png'), '-o', at('b.npy'), '--h', '9', '--dtype', 'float32');
    const reference = nlmReferenceImage([levels], 31, {
      patch: 3,
      patchSigma: 3.155,
      search: 21,
      h: 9,
    });
    expect(maxAbs((await load(at('b.npy'))).samples, reference)).toBeLessThan(1e-3);
  });

  it('keeps every bit of 64-bit integers that a filter leaves alone, when their type changes', async () => {
    const at = scratch();
    const level = 2n ** 62n + 1n;
    await save(at('a.npy'), plane('int64'), new BigInt64Array(23 * 31).fill(level));
    stillgrain('mean', at('a.npy'), '-o', at('b.npy'), '--dtype', 'uint64');
    expect((await load(at('b.npy'))).samples).toEqual(new BigUint64Array(23 * 31).fill(level));
  });

  it('mirrors a folder, and lets each bad file fail alone with its name and cause', async () => {
    const odd = `sub/細胞 ü %20 #1 "a".png`;
    const at = scratch({
      'in/bad.png': 'junk',
      'in/phone.heic': 'x',
      'in/notes.doc': 'x',
      'in/good.json': '{}',
    });
    for (const name of ['good.png', odd]) await save(at('in', name), plane('uint8'), levels);
    const { status, stderr, json } = stillgrain('nlm', at('in'), '-o', at('in/out'), '--json');
    expect(status).toBe(1);
    expect(stderr).toMatch(/bad\.png: it does not begin as PNG/);
    expect(stderr).toMatch(/phone\.heic: .*HEIC.*export it as PNG/);
    expect(json).toMatchObject({ done: 2, failed: 2, passedOver: 1 });
    expect(json.files.find(({ state }) => state === 'done')).toMatchObject({
      axes: 'YX',
      steps: [{ sigma: expect.any(Number) }],
    });
    expect(stillgrain('nlm', at('in'), '-o', at('in/out'), '--json').json.skipped).toBe(2);
    expect(listed(at('in/out'))).toEqual(['good.json', 'good.png', odd]);
  });

  it('uses one window for a whole batch', async () => {
    const at = scratch({ 'in/a.csv': '0,1', 'in/b.csv': '1,5' });
    expect(stillgrain('convert', at('in'), '-o', at('out'), '--format', 'png').stderr).toContain(
      '--window',
    );
    expect(
      stillgrain('convert', at('in'), '-o', at('out'), '--format', 'png', '--window', 'auto')
        .status,
    ).toBe(0);
    expect([
      ...(await load(at('out/a.png'))).samples,
      ...(await load(at('out/b.png'))).samples,
    ]).toEqual([0, 51, 51, 255]);
  });

  it('asks for the axes of an array that may be colour or a stack', async () => {
    const at = scratch();
    await save(at('a.npy'), infoOf('ZYX', [9, 9, 3], 'float32'), photoLike(27, 9));
    expect(stillgrain('nlm', at('a.npy'), '-o', at('b.npy'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--axes'),
    });
    expect(stillgrain('nlm', at('a.npy'), '-o', at('b.npy'), '--axes', 'yxc')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('(RGB)'),
    });
  });

  it.each([
    [['--patch', '4'], '--patch must be an odd number from 1 to 31'],
    [['--strength', 'high'], '--strength must be a number from 0.1 to 10'],
    [['--window', '9:1'], 'two rising numbers'],
    [['--colour'], 'unknown option'],
  ])('refuses %j as wrong usage', (flags, cause) =>
    expect(stillgrain('nlm', 'a.png', '-o', 'b.png', ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    }),
  );

  it('describes a file and the GPU', () => {
    const at = scratch({ 'a.txt': '1 nan\n-2 7\n' });
    expect(stillgrain('info', at('a.txt'), '--stats', '--json').json).toMatchObject({
      axes: 'YX',
      shape: [2, 2],
      dtype: 'float64',
      min: -2,
      max: 7,
      nanCount: 1,
    });
    expect(stillgrain('info', at('b.txt'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('b.txt: there is no such file'),
    });
    expect(stillgrain('gpu', '--json').json).toMatchObject({
      adapter: expect.any(String),
      software: expect.any(Boolean),
      limits: {},
    });
  });

  it('leaves nothing behind when it is interrupted', async () => {
    const at = scratch();
    await save(at('a.npy'), infoOf('YX', [2000, 2000], 'float32'), photoLike(2000, 2000));
    const child = spawn(process.execPath, [
      bin.stillgrain,
      'nlm',
      at('a.npy'),
      '-o',
      at('out'),
      '--search',
      'all',
    ]);
    await expect.poll(() => listed(at('out')), { timeout: 60_000 }).toHaveLength(1);
    child.kill('SIGINT');
    expect((await once(child, 'exit'))[0]).toBe(130);
    expect(listed(at('out'))).toEqual([]);
  });

  it('is what `npm start` points to when there is no display', ({ skip }) => {
    skip(process.platform !== 'linux');
    const { status, stderr } = spawnSync(process.execPath, ['scripts/tasks.js', 'start'], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    expect(status).toBe(1);
    expect(readFileSync('README.md', 'utf8')).toContain(stderr.match(/no display.*\n\s*(.*)/)[1]);
  });

  it('compresses a folder, reports each file as written, and opens the result like any image', async () => {
    const at = scratch();
    await save(at('in/a.png'), plane('uint8'), levels);
    const { status, json, stderr } = stillgrain(
      'svd',
      at('in'),
      '-o',
      at('out'),
      '--format',
      'npz',
      '--psnr',
      '33',
      '--json',
    );
    const [{ bytes, psnr, steps }] = json.files;
    expect([status, bytes, steps]).toEqual([
      0,
      readFileSync(at('out/a.npz')).length,
      [expect.objectContaining({ op: 'svd', unfold: 'blocks' })],
    ]);
    expect(stderr).toMatch(/kB, [\d.]+:1, 33\.\d\d dB/);
    expect(stillgrain('compare', at('in/a.png'), at('out/a.npz'), '--json').json.psnr).toBeCloseTo(
      psnr,
      6,
    );
    expect(stillgrain('info', at('out/a.npz'), '--json').json).toMatchObject({
      axes: 'YX',
      shape: [23, 31],
      dtype: 'uint8',
    });
  });

  it.each([
    [['svd', '--rank', '99', '--unfold', 'PLANES'], 'b.png', 0, 'the rank is capped at 23'],
    [['svd', '--psnr', '60'], 'b.jpg', 0, 'lowers its PSNR below 60 dB'],
    [['svd', '--unfold', 't'], 'b.png', 1, 'it has no T axis'],
    [['svd', '--rank', '3', '--ratio', '9'], 'b.png', 2, 'give only one of --rank and --ratio'],
    [['svd', '--rank', '2.5'], 'b.png', 2, '--rank must be a whole number from 1 up'],
    [['nlm'], 'b.npz', 2, 'must be the last step'],
  ])('answers %j to %s with status %i and the reason', async (args, output, status, reason) => {
    const at = scratch();
    await save(at('a.png'), plane('uint8'), levels);
    expect(stillgrain(...args, at('a.png'), '-o', at(output))).toMatchObject({
      status,
      stderr: expect.stringContaining(reason),
    });
  });
});
