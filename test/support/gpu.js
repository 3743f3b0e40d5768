import { afterEach, expect } from 'vitest';
import { gpu } from './filter';

export * from './filter';

afterEach(() => expect(gpu.pool.bytesInUse).toBe(0));
