<script setup lang="ts">
import { computed } from 'vue';
import { matricesOf, type Numbers } from '../../core/array/numbers';

const { numbers } = defineProps<{ numbers: Numbers }>();
const matrices = computed(() => matricesOf(numbers));
const heading = computed(() => [...numbers.axes.slice(-2)].join(' ╲ '));
const captionOf = (place: number[]) =>
  place.map((at, i) => `${numbers.axes[i]} = ${at}`).join(', ');
</script>

<template>
  <div class="numbers" tabindex="0" role="region" aria-label="Result as numbers">
    <output v-if="numbers.shape.length === 0">{{ matrices[0]!.rows[0]![0] }}</output>
    <table v-for="{ place, rows } in numbers.shape.length ? matrices : []" :key="String(place)">
      <caption v-if="place.length > 0">
        {{
          captionOf(place)
        }}
      </caption>
      <thead>
        <tr>
          <th scope="col">{{ heading }}</th>
          <th v-for="(_, column) in rows[0]" :key="column" scope="col">
            {{ numbers.shape.length > 1 ? column : 'Value' }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(cells, row) in rows" :key="row">
          <th scope="row">{{ row }}</th>
          <td v-for="(cell, column) in cells" :key="column">{{ cell }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.numbers {
  display: grid;
  flex: 1;
  place-content: safe center;
  gap: 20px;
  padding: 20px;
  overflow: auto;
  background: var(--well);
  user-select: text;
}
output {
  font-size: 28px;
}
table {
  border-collapse: collapse;
}
caption {
  padding-bottom: 4px;
  text-align: left;
  font-weight: 600;
}
th,
td {
  padding: 3px 10px;
  border: 1px solid var(--line);
  text-align: right;
  white-space: nowrap;
}
th {
  background: var(--panel);
  color: var(--muted);
  font-weight: 400;
}
</style>
