import { parseRecipe } from './recipe';

/** By the name of its file in `resources/presets`. */
const TITLES = {
  automatic: 'Automatic',
  gentle: 'Gentle',
  best: 'Best quality',
  mri: 'Denoise a magnitude MRI',
  volume: 'Denoise a volume',
  classic: 'Classic, for values in 0..1',
  smooth: 'Smooth over 3 samples',
  compress: 'Compress at 40 dB',
  clutter: 'Remove clutter',
  doppler: 'Power Doppler in dB',
  'k-space': 'K-space to image',
  'one-coil': 'K-space of one coil to image',
  spectrum: 'Power spectrum',
  'flat-field': 'Flat-field correction',
  polar: 'Magnitude and phase to complex',
  template: 'Locate a template',
};

const files = import.meta.glob('./*.json', {
  base: '../../resources/presets',
  eager: true,
  import: 'default',
});

export const PRESETS = Object.entries(TITLES).map(([id, title]) => ({
  id,
  title,
  recipe: parseRecipe(files[`./${id}.json`]),
}));

export const presetOf = (name: string) => PRESETS.find(({ id }) => id === name);

/** What a new project starts with. */
export const FIRST_RECIPE = PRESETS[0]!.recipe;
