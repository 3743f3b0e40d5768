// All that the menus and the keyboard can do. A command is enabled while a component offers it.

import { useEventListener, watchThrottled } from '@vueuse/core';
import { computed, onScopeDispose, shallowReactive } from 'vue';
import type { MenuItem } from '../electron/contract';
import { main } from './connection';
import { useStatus } from './stores/status';

type Command = Omit<MenuItem, 'id' | 'enabled'>;

/** Keys are Electron's accelerators, with Ctrl for its CmdOrCtrl. */
const TABLE = {
  newProject: { menu: 'File', label: 'New project', keys: 'Ctrl+N' },
  openProject: { menu: 'File', label: 'Open project…', keys: 'Ctrl+P' },
  saveProject: { menu: 'File', label: 'Save project', keys: 'Ctrl+S' },
  saveProjectAs: { menu: 'File', label: 'Save project as…', keys: 'Ctrl+Shift+S' },
  addFiles: { menu: 'File', label: 'Add files…', keys: 'Ctrl+O', starts: true },
  addFolder: { menu: 'File', label: 'Add a folder…', keys: 'Ctrl+Shift+O' },
  addStack: { menu: 'File', label: 'Add a folder as one stack…' },
  openRecipe: { menu: 'File', label: 'Open a recipe…', starts: true },
  saveRecipe: { menu: 'File', label: 'Save this recipe…' },
  exportAll: { menu: 'File', label: 'Export all', keys: 'Ctrl+E', starts: true },
  exportSelected: { menu: 'File', label: 'Export selected', keys: 'Ctrl+Shift+E' },
  watchFolder: { menu: 'File', label: 'Watch a folder…' },
  retry: { menu: 'File', label: 'Retry the unfinished files' },
  saveReport: { menu: 'File', label: "Save the export's report…" },
  savePicture: { menu: 'File', label: 'Save the view as a picture…', keys: 'Ctrl+Shift+P' },
  settings: { menu: 'File', label: 'Settings…', keys: 'Ctrl+,', starts: true },
  undo: { menu: 'Edit', label: 'Undo', keys: 'Ctrl+Z' },
  redo: { menu: 'Edit', label: 'Redo', keys: 'Ctrl+Shift+Z' },
  copyCommand: { menu: 'Edit', label: 'Copy as command', keys: 'Ctrl+Shift+C', starts: true },
  find: { menu: 'Edit', label: 'Search the list', keys: 'Ctrl+F', starts: true },
  reveal: { menu: 'Edit', label: 'Show in the file manager' },
  remove: { menu: 'Edit', label: 'Remove from the list' },
  firstMode: { menu: 'View', label: 'Split, or input', keys: 'Ctrl+1' },
  secondMode: { menu: 'View', label: 'Side by side, or result', keys: 'Ctrl+2' },
  thirdMode: { menu: 'View', label: 'Difference, or table', keys: 'Ctrl+3' },
  zoomIn: { menu: 'View', label: 'Zoom in', keys: 'Ctrl+=', starts: true },
  zoomOut: { menu: 'View', label: 'Zoom out', keys: 'Ctrl+-' },
  actualSize: { menu: 'View', label: 'Actual size', keys: 'Ctrl+0' },
  fit: { menu: 'View', label: 'Fit to window', keys: 'Ctrl+9' },
  autoContrast: { menu: 'View', label: 'Auto contrast', keys: 'Ctrl+Shift+A', starts: true },
  profile: { menu: 'View', label: 'Line profile', keys: 'Ctrl+K' },
  nextFile: { menu: 'View', label: 'Next file', keys: 'Ctrl+PageDown', starts: true },
  previousFile: { menu: 'View', label: 'Previous file', keys: 'Ctrl+PageUp' },
  shortcuts: { menu: 'Help', label: 'Keyboard shortcuts', keys: 'F1' },
  showLog: { menu: 'Help', label: 'Show the log file' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof TABLE;
export const COMMANDS: Record<CommandId, Command> = TABLE;

const IDS = Object.keys(COMMANDS) as CommandId[];
const BY_KEYS = new Map<string | undefined, CommandId>([
  ...IDS.map((id) => [COMMANDS[id].keys?.toUpperCase(), id] as const),
  ['CTRL+Y', 'redo'],
  ['CTRL++', 'zoomIn'],
  ['CTRL+SHIFT++', 'zoomIn'],
]);
const isMac = navigator.platform.startsWith('Mac');
const MENU_PAUSE_MS = 100;

const offers = shallowReactive(new Map<string, { run: () => unknown; when: () => unknown }>());

export function offer(id: CommandId, run: () => unknown, when: () => unknown = () => true): void {
  const own = { run, when };
  offers.set(id, own);
  onScopeDispose(() => offers.get(id) === own && offers.delete(id));
}

export const isEnabled = (id: string): boolean => Boolean(offers.get(id)?.when());

export const shownKeys = (keys: string): string => (isMac ? keys.replace('Ctrl', '⌘') : keys);

/** A text field that holds what has not been entered yet. */
let unentered: HTMLElement | undefined;

/** A command acts on what is on the screen, so what is being typed is entered first. */
export async function runCommand(id: string): Promise<void> {
  if (document.querySelector('dialog[open]')) return;
  if (unentered && (id === 'undo' || id === 'redo')) return void document.execCommand(id);
  const focused = document.activeElement?.shadowRoot?.activeElement ?? unentered;
  if (focused instanceof HTMLElement) {
    focused.blur();
    focused.focus();
  }
  try {
    if (isEnabled(id)) await offers.get(id)!.run();
  } catch (error) {
    useStatus().complain(error);
  }
}

function commandOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent) {
  const held = `${(isMac ? metaKey : ctrlKey) ? 'CTRL+' : ''}${altKey ? 'ALT+' : ''}${shiftKey ? 'SHIFT+' : ''}`;
  // On a keyboard without Latin letters or plain digits, it is the place of the key that counts.
  const place = /^[a-z]$/i.test(key) ? key : code.replace(/^(Key|Digit)/, '');
  return BY_KEYS.get(held + key.toUpperCase()) ?? BY_KEYS.get(held + place.toUpperCase());
}

/** Listens for the keys, and keeps the menus in step. */
export function useCommands(): void {
  useEventListener('input', ({ target }) => {
    if ((target as HTMLElement).matches('input:is([type=text], [type=number], [type=search])'))
      unentered = target as HTMLElement;
  });
  useEventListener(['change', 'focusout'], () => (unentered = undefined));
  useEventListener('keydown', (event) => {
    const id = commandOf(event);
    if (!id || event.defaultPrevented) return;
    event.preventDefault();
    void runCommand(id);
  });

  const enabled = computed(() => IDS.filter(isEnabled).join());
  const itemOf = (id: CommandId) => ({
    ...{ ...COMMANDS[id], id, enabled: isEnabled(id) },
    keys: COMMANDS[id].keys?.replace('Ctrl', 'CmdOrCtrl'),
  });
  watchThrottled(enabled, () => main.setMenu(IDS.map(itemOf)), {
    throttle: MENU_PAUSE_MS,
    immediate: true,
    flush: 'post',
  });
}
