// The build puts this in place of sharp's own loader, which would prefer the native library.

import { createRequire } from 'node:module';

export default createRequire(import.meta.url)('@img/sharp-wasm32/sharp.node');
