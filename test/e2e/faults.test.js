import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { start, stillgrain } from '../support/e2e';
import { contentsOf, infoOf, listed, save, savePicture, scratch } from '../support/files';

const struck = (at) =>
  existsSync(at('log')) ? readFileSync(at('log'), 'utf8').trim().split('\n') : [];

/** Gives an undisturbed run's outputs, and what runs the same again with faults. */
function rehearse(at, ...args) {
  expect(stillgrain(...args, at('in'), '-o', at('calm')).status).toBe(0);
  const disturbed = (faults) =>
    start([...args, at('in'), '-o', at('out'), '--json'], {
      faults: faults && { log: at('log'), ...faults },
    }).ended;
  return { calm: contentsOf(at('calm')), disturbed };
}

describe('a disturbed batch', () => {
  it('shows only whole outputs through 50 kills and some lost devices, and ends as a calm one does', async () => {
    const at = scratch();
    for (let i = 0; i < 30; i++) {
      const extension = ['tif', 'png', 'nii.gz', 'npy', 'mat'][i % 5];
      await savePicture(
        at(`in/${i % 3}/${i}.${extension}`),
        i + 1,
        i % 7 ? 24 : 96,
        i % 10 ? 1 : 5,
      );
      if (i % 4 === 0) writeFileSync(at(`in/${i % 3}/${i}.json`), `{"number": ${i}}`);
    }
    const { calm, disturbed } = rehearse(at, 'nlm', '--search=5', '--gpu-memory=200KB');
    const count = (name) => struck(at).filter((each) => each === name).length;
    const expectCalm = () =>
      expect([listed(at('out')), contentsOf(at('out'))]).toEqual([Object.keys(calm), calm]);

    for (let seed = 1; count('kill') < 50; seed++) {
      const { status } = await disturbed({ seed, kill: 0.02, loss: 0.03 });
      expect(calm).toMatchObject(contentsOf(at('out')));
      if (status === null) continue;
      expect(status).toBe(0);
      expectCalm();
      rmSync(at('out'), { recursive: true });
    }
    expect(count('loss')).toBeGreaterThan(10);
    expect((await disturbed()).status).toBe(0);
    expectCalm();
  });

  it('gives small, large and small their calm values when the device is lost during the large one', async () => {
    const at = scratch();
    for (const [i, side] of [16, 300, 16].entries()) await savePicture(at(`in/${i}.tif`), 1, side);
    const { calm, disturbed } = rehearse(at, 'nlm', '--search=5', '--gpu-memory=100KB');
    expect((await disturbed({ loss: 0.02, once: true })).json).toMatchObject({ done: 3 });
    expect([struck(at), contentsOf(at('out'))]).toEqual([['loss'], calm]);
  });

  it.each(['workerCrash', 'allocation', 'gpuMemory'])('recovers from one %s', async (fault) => {
    const at = scratch();
    await savePicture(at('in/a.tif'), 1);
    const { calm, disturbed } = rehearse(at, 'mean');
    expect((await disturbed({ [fault]: 1, once: true })).status).toBe(0);
    expect([struck(at), listed(at('out')), contentsOf(at('out'))]).toEqual([
      [fault],
      ['a.tif'],
      calm,
    ]);
  });

  it("recovers from a crash of a codec's helper", async () => {
    const at = scratch();
    const samples = Uint16Array.from({ length: 24 << 20 }, (_, i) => Math.imul(i, i) >>> 20);
    const metadata = { compressed: true };
    await save(at('in/a.tif'), infoOf('ZYX', [24, 1024, 1024], 'uint16', { metadata }), samples);
    const { calm, disturbed } = rehearse(at, 'convert', '--format=npy');
    expect((await disturbed({ helperCrash: 1, once: true })).status).toBe(0);
    expect([struck(at)[0], contentsOf(at('out'))]).toEqual(['helperCrash', calm]);
  });

  it.each([
    ['refusal', 'the GPU failed'],
    ['loss', 'the GPU was lost'],
    ['gpuMemory', 'the GPU is out of memory'],
    ['allocation', 'there is not enough memory'],
    ['workerCrash', 'its worker stopped'],
    ['fullDisk', 'a.tif cannot be written: the disk is full'],
  ])('fails with the cause of a lasting %s, and leaves nothing', async (fault, cause) => {
    const at = scratch();
    await savePicture(at('in/a.tif'), 1);
    const args = ['mean', at('in'), '-o', at('out'), '--json'];
    const { status, json } = await start(args, { faults: { [fault]: 1 } }).ended;
    expect(json).toMatchObject({
      done: 0,
      files: [{ state: 'failed', error: expect.stringContaining(cause) }],
    });
    expect([status, listed(at('out'))]).toEqual([1, []]);
  });
});
