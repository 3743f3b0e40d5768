<script setup lang="ts">
import { ChevronsLeftRight } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { clamp } from '../../core/clamp';

/** The share of the parent's width that lies to the left. */
const share = defineModel<number>({ required: true });
const handle = useTemplateRef('handle');
const moveTo = (next: number) => (share.value = clamp(next, 0, 1));

function onMove({ pointerId, clientX }: PointerEvent): void {
  if (!handle.value!.hasPointerCapture(pointerId)) return;
  const { left, width } = handle.value!.parentElement!.getBoundingClientRect();
  moveTo((clientX - left) / width);
}
</script>

<template>
  <div
    ref="handle"
    class="handle"
    role="separator"
    tabindex="0"
    aria-label="Divider between before and after"
    aria-orientation="vertical"
    :aria-valuenow="Math.round(100 * share)"
    :style="{ left: `${100 * share}%` }"
    @pointerdown="handle!.setPointerCapture($event.pointerId)"
    @pointermove="onMove"
    @keydown.left="moveTo(share - 0.05)"
    @keydown.right="moveTo(share + 0.05)"
  >
    <span><ChevronsLeftRight /></span>
  </div>
</template>

<style scoped>
.handle {
  position: absolute;
  top: 0;
  bottom: 0;
  display: flex;
  align-items: center;
  justify-content: center;
  width: 17px;
  margin-left: -8px;
  background: linear-gradient(#fffb 0 0) center / 1px 100% no-repeat;
  cursor: ew-resize;
  outline: none;
}
span {
  display: flex;
  padding: 6px;
  border-radius: 50%;
  background: #eee;
  color: #111;
  box-shadow: 0 1px 4px #0008;
}
.handle:focus-visible span {
  background: var(--accent);
  color: var(--on-accent);
}
</style>
