export { pixelsOf } from '../preview/display';
