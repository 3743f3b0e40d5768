import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const NODE = {
  regex: '^node:|^sharp$|/(formats|batch|threads)(/|$)|/preview/',
  allowTypeImports: true,
  message: 'This layer also runs without Node.',
};
const HOSTS = {
  regex: '^(electron|webgpu|vue|pinia)$|/(cli|electron|renderer)/',
  message: 'core/ knows no host.',
};
const others = (...folders) => ({
  regex: `/(${folders.join('|')})/`,
  allowTypeImports: true,
  message: 'Hosts meet only through core/ and the IPC contract.',
});
const layer = (files, patterns, rules = {}) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }], ...rules },
});
const without = (...names) => ({
  'no-restricted-globals': ['error', 'window', 'document', 'navigator', ...names],
});

export default defineConfig(
  globalIgnores(['dist', 'release', '.*/']),
  js.configs.recommended,
  typescript.configs.recommended,
  vue.configs['flat/essential'],
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.vue'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: { 'vue/no-v-html': 'error' },
  },
  layer(['core/**'], [HOSTS, NODE], without('process', 'Buffer')),
  layer(['core/{formats,batch,preview,threads}/**'], [HOSTS], without()),
  layer(['cli/**'], [others('electron', 'renderer')]),
  layer(['electron/**'], [others('cli', 'renderer')]),
  layer(['renderer/**'], [others('cli', 'electron'), NODE, { regex: '^electron$' }]),
);
