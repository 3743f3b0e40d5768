import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { type ExportSettings, exportSettings, USUAL_QUALITY } from '../../core/project/settings';
import { calculates, compresses } from '../../core/recipe/recipe';
import { useFiles } from './files';
import { useRecipe } from './recipe';
import { useStatus } from './status';

export const PICTURES = { PNG: '.png', JPEG: '.jpg', WebP: '.webp' };
export const TIFFS = { 'TIFF (ImageJ)': '.tif', 'OME-TIFF': '.ome.tif' };
export const COMPRESSED = '.npz';

export const useExport = defineStore('export', () => {
  const [files, recipe, status] = [useFiles(), useRecipe(), useStatus()];
  /** As the user chose them, and replaced whole at each change. */
  const settings = shallowRef(exportSettings.parse({}));
  /** A project does not keep this, so that opening one never replaces anything unasked. */
  const overwrite = ref(false);
  const set = (news: Partial<ExportSettings>) =>
    void (settings.value = { ...settings.value, ...news });

  const anyFile = (pattern: RegExp) =>
    computed(() => files.all.some(({ name }) => pattern.test(name)));
  const [hasPictures, hasJpeg] = [anyFile(/\.(png|jpe?g|webp)$/i), anyFile(/\.jpe?g$/i)];
  /** Pictures cannot hold a calculation's floats. */
  const needsFloats = computed(() => hasPictures.value && calculates(recipe.running));
  const format = computed(() => {
    const { format } = settings.value;
    const isPossible = format && (format !== COMPRESSED || compresses(recipe.running));
    return isPossible ? format : needsFloats.value ? TIFFS['TIFF (ImageJ)'] : undefined;
  });

  /** Which options this format has. */
  const offered = computed(() => {
    const [isPicture, isTiff] = [PICTURES, TIFFS].map((group) =>
      Object.values(group).includes(format.value!),
    ) as [boolean, boolean];
    const dtypes = status.setUp?.dtypes[format.value ?? '.npy'] ?? [];
    const dtype = dtypes.find((each) => each === settings.value.dtype);
    return {
      ...{ dtypes, dtype, compress: isTiff },
      quality: format.value ? format.value === PICTURES.JPEG : hasJpeg.value,
      mapRange: isPicture || dtype !== undefined,
      split: isPicture || isTiff || format.value === '.csv',
    };
  });
  /** An option that is out of sight is off. */
  const inForce = computed(() => {
    const [chosen, has] = [settings.value, offered.value];
    return {
      ...{ ...chosen, format: format.value, dtype: has.dtype },
      folder: chosen.folder ?? files.all[0]?.home ?? '',
      quality: has.quality ? chosen.quality : USUAL_QUALITY,
      mapRange: has.mapRange && chosen.mapRange,
      split: has.split && chosen.split,
      compress: has.compress ? (chosen.compress ?? false) : undefined,
    };
  });

  /** What goes with every export. */
  const order = computed(() => ({
    recipe: recipe.running,
    settings: inForce.value,
    overwrite: overwrite.value,
  }));

  function reset(next: ExportSettings): void {
    [settings.value, overwrite.value] = [next, false];
  }

  return { settings, overwrite, needsFloats, offered, inForce, order, set, reset };
});
