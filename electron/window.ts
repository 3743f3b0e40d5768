import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { BrowserWindow, type BrowserWindowConstructorOptions, protocol, session } from 'electron';

const ORIGIN = 'app://stillgrain';
const POLICY =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** WebGPU needs a secure origin. This must be called before the app is ready. */
export function declareOrigin(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Opens one of the built pages, sandboxed, with no permissions and no way to any other address. */
export function openWindow(page: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  protocol.handle('app', async ({ url }) => {
    const { pathname } = new URL(url);
    const body = await readFile(join(import.meta.dirname, '../renderer', pathname));
    return new Response(body, {
      headers: {
        'content-type': TYPES[extname(pathname)] ?? '',
        'content-security-policy': POLICY,
      },
    });
  });
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) =>
    answer(false),
  );
  session.defaultSession.setSpellCheckerLanguages([]); // or it downloads a dictionary

  const window = new BrowserWindow({
    ...options,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      backgroundThrottling: false,
    },
  });
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  void window.loadURL(`${ORIGIN}/${page}`);
  return window;
}
