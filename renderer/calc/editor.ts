import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  type Completion,
  completeFromList,
  ifNotIn,
  insertBracket,
  snippetCompletion,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import {
  bracketMatching,
  HighlightStyle,
  LRLanguage,
  syntaxHighlighting,
} from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { parser } from '@lezer/python';
import { CONSTANTS, FUNCTIONS } from '../../core/ops/calc/functions';

const COLOURS = HighlightStyle.define([
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
    color: 'var(--accent)',
  },
  { tag: [tags.number, tags.bool, tags.null], color: 'light-dark(#8a5300, #e2c08d)' },
  { tag: tags.string, color: 'light-dark(#36701a, #a9cf8a)' },
  { tag: tags.operator, color: 'light-dark(#4a4f58, #b4b8c0)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const THEME = EditorView.theme({
  '&': {
    border: '1px solid var(--line)',
    borderRadius: '5px',
    background: 'var(--well)',
    maxHeight: '220px',
  },
  '&.cm-focused': { outline: '1px solid var(--accent)' },
  '.cm-scroller': { font: '12px/1.5 ui-monospace, monospace', scrollbarWidth: 'thin' },
  '.cm-content': { minHeight: '46px', caretColor: 'var(--text) !important' },
  // A line that wraps goes on further in.
  '.cm-line': { paddingLeft: '18px', textIndent: '-12px' },
  '.cm-lintRange-error': {
    background: 'none',
    textDecoration: 'underline wavy var(--problem)',
    textDecorationSkipInk: 'none',
  },
  '.cm-lintPoint:after': { borderBottomColor: 'var(--problem)' },
  '.cm-tooltip': {
    border: '1px solid var(--edge)',
    borderRadius: '5px',
    background: 'var(--raised)',
    color: 'inherit',
    fontSize: '12px',
  },
  '.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--chosen)',
    color: 'inherit',
  },
  '.cm-completionDetail': { color: 'var(--muted)', fontStyle: 'normal', marginLeft: '0' },
});

const BUILT_IN: Completion[] = [
  ...Array.from(FUNCTIONS, ([label, { parameters, help }]) =>
    snippetCompletion(`${label}(\${})`, {
      label,
      detail: `(${parameters.join(', ').replaceAll('?', '=')})`,
      info: help,
    }),
  ),
  ...Array.from(CONSTANTS.keys(), (label) => ({ label })),
];

/** Left to itself, Chromium keeps the colour of text that is typed over in an inline style, which the page's policy forbids. */
const TYPING_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== 'insertText' || !data || state.selection.main.empty) return false;
    view.dispatch(
      insertBracket(state, data) ??
        state.update(state.replaceSelection(data), { userEvent: 'input.type' }),
    );
    return true;
  },
});

/** `names` gives the user's own, to complete first. */
export const extensionsFor = (label: string, names: () => Completion[]): Extension => [
  LRLanguage.define({ parser }),
  syntaxHighlighting(COLOURS),
  THEME,
  TYPING_OVER,
  history(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({
    icons: false,
    override: [
      ifNotIn(['String', 'Comment', 'Number'], (context) =>
        completeFromList([...names().map((name) => ({ ...name, boost: 1 })), ...BUILT_IN])(context),
      ),
    ],
  }),
  keymap.of([
    { key: 'Tab', run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
  ]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': label }),
];
