<script setup lang="ts">
import type { Completion } from '@codemirror/autocomplete';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { onMounted, onUnmounted, useTemplateRef, watch } from 'vue';
import type { Fault } from '../../core/ops/calc/fault';
import { extensionsFor } from './editor';

const {
  label,
  names,
  fault = undefined,
} = defineProps<{ label: string; names: Completion[]; fault?: Fault }>();
const text = defineModel<string>({ required: true });
const host = useTemplateRef('host');
let view: EditorView;

function update(): void {
  const { doc } = view.state;
  if (!doc.eq(view.state.toText(text.value)))
    view.dispatch({ changes: { from: 0, to: doc.length, insert: text.value } });
  const marks = fault
    ? [{ ...fault.span, severity: 'error' as const, message: fault.message }]
    : [];
  view.dispatch(setDiagnostics(view.state, marks));
}

onMounted(() => {
  view = new EditorView({
    // In a shadow root it adopts its styles. Elsewhere it would write them inline, which the page's policy forbids.
    parent: host.value!.attachShadow({ mode: 'open' }),
    doc: text.value,
    extensions: [
      extensionsFor(label, () => names),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) text.value = state.doc.toString();
      }),
    ],
  });
  update();
});
watch([text, () => fault], update, { flush: 'post' });
onUnmounted(() => view.destroy());
</script>

<template>
  <div ref="host" class="editor" />
</template>

<style scoped>
.editor {
  min-width: 0;
}
</style>
