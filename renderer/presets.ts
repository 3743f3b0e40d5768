import { parseRecipe, type Recipe } from '../core/recipe/recipe';
import automatic from '../resources/presets/automatic.json';
import best from '../resources/presets/best.json';
import classic from '../resources/presets/classic.json';
import clutter from '../resources/presets/clutter.json';
import compress from '../resources/presets/compress.json';
import doppler from '../resources/presets/doppler.json';
import flatField from '../resources/presets/flat-field.json';
import gentle from '../resources/presets/gentle.json';
import kSpace from '../resources/presets/k-space.json';
import mri from '../resources/presets/mri.json';
import polar from '../resources/presets/polar.json';
import smooth from '../resources/presets/smooth.json';
import spectrum from '../resources/presets/spectrum.json';
import template from '../resources/presets/template.json';
import volume from '../resources/presets/volume.json';

export const PRESETS: Record<string, Recipe> = {
  Automatic: parseRecipe(automatic),
  Gentle: parseRecipe(gentle),
  'Best quality': parseRecipe(best),
  'Denoise a magnitude MRI': parseRecipe(mri),
  'Denoise a volume': parseRecipe(volume),
  'Classic, for values in 0..1': parseRecipe(classic),
  'Smooth over 3 samples': parseRecipe(smooth),
  'Compress at 40 dB': parseRecipe(compress),
  'Remove clutter': parseRecipe(clutter),
  'Power Doppler in dB': parseRecipe(doppler),
  'K-space to image': parseRecipe(kSpace),
  'Power spectrum': parseRecipe(spectrum),
  'Flat-field correction': parseRecipe(flatField),
  'Magnitude and phase to complex': parseRecipe(polar),
  'Locate a template': parseRecipe(template),
};
