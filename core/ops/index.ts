import { nlm } from './nlm';
import type { Operation } from './operation';

export const OPERATIONS: Operation[] = [nlm];

export const operationOf = (id: unknown): Operation | undefined =>
  OPERATIONS.find((operation) => operation.id === id);
