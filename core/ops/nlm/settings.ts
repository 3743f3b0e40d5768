import type { Curve } from '../../noise/curve';
import type { Grain } from '../../noise/grain';
import type { Group } from '../../noise/model';

/** Channels that share one weight, and the formula's values for them. */
export interface Filter extends Group {
  /** Of the noise, in automatic mode. Where it is bent, stabilised values are compared and linear ones averaged. */
  curve?: Curve;
  /** If faint spots are to be put back: the noise that they must stand out from. */
  spotGrain?: Grain;
  /** The numbers in a pixel: 1, 2 if complex, or 3 for RGB. */
  components: number;
  patch: number;
  patchSigma: number;
  /** How far the search reaches. For the whole image, at least its longer side. */
  searchRadius: number;
  /** w = exp(−max(d / unit² − bias, 0)), where d sums over components and weighs the patch's centre as 1. */
  unit: number;
  bias: number;
  /** The image continues past its edges as its reflection, in place of ending there. */
  mirror: boolean;
}

export interface Settings {
  /** A channel with no filter passes through. */
  filters: Filter[];
  /** Patches and search windows are cubes. */
  volume: boolean;
  /** The whole array's X, Y, Z and T. They, not a tile's, decide the order of the sums and so their bits. */
  size: [number, number, number, number];
}
