<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue';
import { causeOf } from '../../core/errors';
import { formatValue, type Parameter, parseValue } from '../../core/ops/parameters';
import { sentence } from '../words';
import AxisFields from './AxisFields.vue';

const { parameter, value, used, set } = defineProps<{
  parameter: Parameter;
  explains: boolean;
  /** Undefined while it is automatic. */
  value: unknown;
  /** What it came to for the selected file. */
  used: unknown;
  /** Throws if the value is refused. */
  set: (value: unknown) => void;
}>();

const id = useId();
const text = ref('');
const problem = ref('');
/** Then the fields for each axis show it. */
const isByAxis = computed(() => parameter.kind === 'perAxis' && typeof (value ?? 0) !== 'number');
const standIn = computed(() => {
  if (isByAxis.value) return 'by axis';
  return used === undefined ? (parameter.unset ?? 'auto') : formatValue(used);
});
watch(
  () => value,
  () => showValue(),
  { immediate: true },
);

/** The field always shows the value in force, so a refused one is never taken for it. */
function showValue(refusal = ''): void {
  text.value = isByAxis.value ? '' : String(value ?? parameter.default ?? '');
  problem.value = refusal;
}

/** Says whether the value was taken. */
function attempt(next: unknown): boolean {
  try {
    set(next);
    problem.value = '';
  } catch (error) {
    showValue(causeOf(error));
  }
  return !problem.value;
}

const commit = () =>
  attempt(text.value.trim() === '' ? undefined : parseValue(text.value, parameter));

function toggle({ target }: Event): void {
  const box = target as HTMLInputElement;
  if (!attempt(box.checked || undefined)) box.checked = value === true;
}
</script>

<template>
  <div class="field" :title="`${parameter.help}: ${parameter.allowed}`">
    <label :for="id"
      >{{ parameter.label }} <span class="muted">{{ parameter.unit }}</span></label
    >
    <input
      v-if="parameter.kind === 'switch'"
      :id
      type="checkbox"
      :checked="value === true"
      @change="toggle"
    />
    <select
      v-else-if="parameter.choices"
      :id
      v-model="text"
      :class="{ muted: !text }"
      @change="commit"
    >
      <option value="">{{ text || used === undefined ? 'auto' : `auto: ${standIn}` }}</option>
      <option v-for="choice in parameter.choices" :key="choice">{{ choice }}</option>
    </select>
    <input v-else :id v-model="text" type="text" :placeholder="standIn" @change="commit" />
    <input
      v-if="parameter.slider"
      type="range"
      :aria-label="`${parameter.label} slider`"
      v-bind="parameter.slider"
      :value="typeof value === 'number' ? value : parameter.default"
      @input="attempt(($event.target as HTMLInputElement).valueAsNumber)"
    />
    <AxisFields
      v-if="parameter.kind === 'perAxis'"
      :label="parameter.label"
      :given="isByAxis ? value : undefined"
      :used
      :set="attempt"
    />
    <p v-if="explains" class="muted help">
      {{ sentence(`${parameter.help}: ${parameter.allowed}`) }}
    </p>
    <p v-if="problem" class="problem" role="alert">{{ sentence(problem) }}</p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: 1fr 146px;
  align-items: center;
  gap: 2px 8px;
  min-height: 22px;
}
label span {
  font-size: 11.5px;
}
input[type='text'],
select {
  height: 24px;
}
.help {
  margin-bottom: 6px;
}
input[type='text'] {
  padding: 0 6px;
  text-align: right;
  text-overflow: ellipsis;
}
input[type='checkbox'] {
  justify-self: end;
}
select {
  text-align: right;
}
input[type='range'],
p {
  grid-column: 1 / -1;
  font-size: 12px;
}
</style>
