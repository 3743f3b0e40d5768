import { calc } from './calc';
import { denoise } from './denoise';
import { mean } from './mean';
import { nlm } from './nlm';
import type { LocalOperation, Operation, WholeOperation } from './operation';
import type { Routine } from './routine';
import { svd } from './svd';

export const OPERATIONS: Operation[] = [nlm, denoise, mean, svd, calc];

export const operationOf = (id: unknown): Operation | undefined =>
  OPERATIONS.find((operation) => operation.id === id);

export const isWhole = (operation?: Operation): operation is WholeOperation =>
  operation !== undefined && 'open' in operation;

export const localOperationOf = (id: string) => operationOf(id) as LocalOperation;

export const routineOf = (name: string): Routine =>
  OPERATIONS.filter(isWhole)
    .flatMap(({ routines }) => routines)
    .find((routine) => routine.name === name)!;
