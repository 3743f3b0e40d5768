import { blockSource } from '../../core/array/blocks';

export const sourceOf = (info, load) => blockSource(info, info.shape, load);
