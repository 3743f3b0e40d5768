import { join } from 'node:path';
import { app, Menu, type MenuItemConstructorOptions, shell } from 'electron';
import type { MenuItem, ProjectNews } from './contract';

type Entry = MenuItemConstructorOptions;

const LINE: Entry = { type: 'separator' };
const isMac = process.platform === 'darwin';
const showLicences = () => void shell.openPath(join(process.resourcesPath, 'licences'));

/** The window's commands, among what the system provides. The window hears their keys itself. */
export class AppMenu {
  items: MenuItem[] = [];
  recent: ProjectNews['recent'] = [];

  constructor(
    private readonly run: (id: string) => void,
    private readonly openRecent: (path: string) => void,
  ) {}

  show(news: Partial<Pick<AppMenu, 'items' | 'recent'>> = {}): void {
    Object.assign(this, news);
    const system: Record<MenuItem['menu'], Entry[]> = {
      File: [LINE, { role: isMac ? 'close' : 'quit' }],
      Edit: [LINE, { role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }],
      View: [LINE, { role: 'togglefullscreen' }],
      Help: app.isPackaged ? [{ label: 'Licences', click: showLicences }] : [],
    };
    const menus = Object.entries(system).map(([name, rest]): Entry => ({
      label: `&${name}`,
      submenu: [
        ...this.items.filter(({ menu }) => menu === name).flatMap((item) => this.entriesOf(item)),
        ...rest,
      ],
    }));
    if (isMac) menus.splice(-1, 0, { role: 'windowMenu' });
    Menu.setApplicationMenu(
      Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus),
    );
  }

  private entriesOf({ id, label, keys, starts, enabled }: MenuItem): Entry[] {
    const own = {
      id,
      label,
      enabled,
      accelerator: keys,
      registerAccelerator: false,
      click: () => this.run(id),
    };
    const recent = {
      label: 'Open recent',
      enabled: enabled && this.recent.length > 0,
      submenu: this.recent.map(({ path, name, place }) => ({
        // One & would mark the letter to press.
        label: `${name}  (${place})`.replaceAll('&', '&&'),
        click: () => this.openRecent(path),
      })),
    };
    return [...(starts ? [LINE] : []), own, ...(id === 'openProject' ? [recent] : [])];
  }
}
