export const DEFLATE_LEVEL = 1;
