import { KINDS } from '../../factors/unfolding';
import { between, oneOf, share, type Values, wholeFrom } from '../parameters';

export const DEFAULT_PSNR = 40;

export const parameters = {
  rank: wholeFrom(1, { label: 'Rank', help: 'Keeps this many components' }),
  energy: share({ label: 'Energy', unset: 'off', help: 'Keeps this share of the sum of σ²' }),
  psnr: between(1, 200, {
    label: 'PSNR',
    unit: 'dB',
    unset: 'off',
    help: `Keeps enough for this PSNR. With no other target, it is ${DEFAULT_PSNR}`,
  }),
  ratio: between(1, 1e6, {
    label: 'Ratio',
    unit: ': 1',
    unset: 'off',
    help: 'Makes the compressed file this many times smaller than the raw samples',
  }),
  skip: wholeFrom(0, {
    label: 'Skip',
    unset: 'none',
    help: 'Drops this many of the largest components, such as clutter or a static background',
  }),
  unfold: oneOf(KINDS, {
    label: 'Unfold',
    help: 'What makes one matrix: each plane, all the small blocks, or one axis against the others',
  }),
  block: wholeFrom(
    1,
    { label: 'Block', unit: 'px', help: 'The side of a block, when unfolding blocks' },
    16,
  ),
};

export type Chosen = Values<typeof parameters>;
