import { _electron } from 'playwright-core';
import { isRoot, root } from '../../scripts/setup.js';

export const argumentsFor = (profile, ...paths) => [
  root,
  ...(isRoot ? ['--no-sandbox'] : []),
  `--user-data-dir=${profile}`,
  ...paths,
];

/** Starts the built app in real Electron, with its settings in `profile`. */
export async function launch(profile, ...paths) {
  const app = await _electron.launch({
    executablePath: process.env.STILLGRAIN_ELECTRON,
    args: argumentsFor(profile, ...paths),
    colorScheme: null,
  });
  const page = await app.firstWindow();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.getByLabel('Adapter').waitFor();
  return { app, page, errors };
}

/** Drops files on the window, as the desktop would. */
export async function drop(page, files) {
  const devTools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devTools.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

const COMPLETE =
  '.stage:not(:has([aria-label="The preview is under way"])) canvas[aria-busy=false]';

/** Until all of the view is there, what the divider covers too. It looks at every frame, as benchmarks need. */
export const previewed = (page) =>
  page.waitForFunction(
    (selector) => document.querySelector(selector)?.checkVisibility(),
    COMPLETE,
    {
      timeout: 120_000,
    },
  );

export async function exportAll(page) {
  await page.getByRole('button', { name: 'Export all' }).click();
  await page.waitForFunction(
    () => /Exported \d+ file/.test(document.querySelector('[aria-label=Queue]').textContent),
    undefined,
    { timeout: 600_000 },
  );
}

/** The next file dialogs answer with these paths. */
export const answerWith = (app, ...paths) =>
  app.evaluate(({ dialog }, paths) => {
    dialog.showSaveDialog = async () => ({ filePath: paths[0] });
    dialog.showOpenDialog = async () => ({ filePaths: paths });
  }, paths);

export async function type(page, label, value) {
  await page.getByRole('textbox', { name: label }).fill(String(value));
  await page.keyboard.press('Enter');
}

export const click = (page, name, options) =>
  page.getByRole('button', { name, exact: true }).click(options);

export const rowsOf = (page) => page.getByRole('listbox').getByRole('option');
export const namesIn = (page) => rowsOf(page).locator('bdi').allTextContents();
