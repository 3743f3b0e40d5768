import { useEventListener } from '@vueuse/core';
import { computed, shallowReactive, watch } from 'vue';

const MOST_STEPS = 200;

/** Undo and redo over states that are never changed in place. One drag is one step. */
export function useHistory<State>(present: () => State, restore: (state: State) => void) {
  const [past, future] = [shallowReactive<State[]>([]), shallowReactive<State[]>([])];
  let last = present();
  let drag: 'begun' | 'recorded' | undefined;
  useEventListener('pointerdown', () => (drag = 'begun'), { capture: true });
  useEventListener(['pointerup', 'pointercancel', 'keydown'], () => (drag = undefined), {
    capture: true,
  });
  // A menu that opens keeps the pointer's release to itself.
  useEventListener('change', () => (drag &&= 'begun'), { capture: true });
  useEventListener('blur', () => (drag = undefined));

  function record(): void {
    if (present() === last) return;
    if (drag !== 'recorded') past.push(last);
    if (past.length > MOST_STEPS) past.shift();
    future.length = 0;
    last = present();
    drag &&= 'recorded';
  }
  watch(present, record);

  function step(from: State[], to: State[]): void {
    record();
    if (from.length === 0) return;
    to.push(last);
    restore(from.pop()!);
    last = present();
  }

  return {
    canUndo: computed(() => past.length > 0),
    canRedo: computed(() => future.length > 0),
    undo: () => step(past, future),
    redo: () => step(future, past),
    forget(): void {
      past.length = future.length = 0;
      last = present();
    },
  };
}
