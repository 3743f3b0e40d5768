import { _electron } from 'playwright-core';
import { isRoot, root } from '../../scripts/setup.js';

/** Starts the built app in real Electron, with its settings in `profile`. */
export async function launch(profile, ...paths) {
  const sandbox = isRoot ? ['--no-sandbox'] : [];
  const app = await _electron.launch({
    executablePath: process.env.STILLGRAIN_ELECTRON,
    args: [root, ...sandbox, `--user-data-dir=${profile}`, ...paths],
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

export const previewed = (page) =>
  page.locator('canvas[aria-busy=false]').waitFor({ timeout: 120_000 });

export async function exportAll(page) {
  await page.getByRole('button', { name: 'Export all' }).click();
  await page.getByText(/^Exported \d+ file/).waitFor({ timeout: 600_000 });
}
