// On Linux no one set of Chromium switches finds an adapter everywhere, and a wrong set can hang. So a
// copy of the app tries each under a time limit, and the one that reaches a real GPU is remembered.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { DAWN_FEATURES } from '../core/gpu/dawn-features';
import type { Preferences } from './contract';
import { openWindow } from './window';

const PROBE = 'probe-gpu';
const PROBE_MS = 8000;
const FASTEST = 'force_high_performance_gpu';

/** Enables WebGPU where Chromium would not, with SwiftShader if there is no GPU, and reveals the GPU's model. */
const PLAIN = ['enable-unsafe-webgpu', 'enable-webgpu-developer-features', DAWN_FEATURES];
const VULKAN = [
  ...PLAIN,
  'ignore-gpu-blocklist',
  'use-angle=vulkan',
  'enable-features=Vulkan',
  'disable-vulkan-surface',
];
const CANDIDATES = [PLAIN, VULKAN];

export const isProbe = app.commandLine.hasSwitch(PROBE);

const memoPath = (): string => join(app.getPath('userData'), 'gpu-switches.txt');

function graphicsDevices(): string[] {
  const renderNodes = existsSync('/dev/dri') ? readdirSync('/dev/dri') : [];
  return [...renderNodes, ...readdirSync('/dev').filter((name) => /^nvidia\d|^dxg/.test(name))];
}

function reachesGpu(switches: string[]): boolean {
  const inherited = process.argv.filter((argument) =>
    /^--(no-sandbox|ozone-platform)/.test(argument),
  );
  const own = [
    ...switches,
    FASTEST,
    PROBE,
    `user-data-dir=${join(app.getPath('userData'), 'probe')}`,
  ].map((each) => `--${each}`);
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), ...inherited, ...own];
  return (
    spawnSync(process.execPath, args, { stdio: 'ignore', timeout: PROBE_MS, killSignal: 'SIGKILL' })
      .status === 0
  );
}

function bestSwitches(): string[] {
  const devices = process.platform === 'linux' ? graphicsDevices() : [];
  if (devices.length === 0) return PLAIN;
  const machine = [process.versions.electron, process.env.XDG_SESSION_TYPE, ...devices].join(' ');
  // A failure is remembered only for the day, since a driver may be installed at any time.
  const memoOf = (index: number) =>
    `${machine}\n${CANDIDATES[index]?.join(' ') ?? `none on ${new Date().toDateString()}`}\n`;
  const memo = existsSync(memoPath()) ? readFileSync(memoPath(), 'utf8') : '';
  const index =
    [-1, ...CANDIDATES.keys()].find((each) => memo === memoOf(each)) ??
    CANDIDATES.findIndex(reachesGpu);
  mkdirSync(app.getPath('userData'), { recursive: true });
  writeFileSync(memoPath(), memoOf(index));
  return CANDIDATES[index] ?? PLAIN;
}

/** Must be called before the app is ready. Returns what to call if no real GPU turns up after all. */
export function applyGpuSwitches(adapter: Preferences['adapter']): () => void {
  const switches = adapter === 'software' ? PLAIN : bestSwitches();
  if (adapter === 'high-performance') app.commandLine.appendSwitch(FASTEST);
  for (const each of switches)
    app.commandLine.appendSwitch(...(each.split('=') as [string, string]));
  // Or the tiles that pass through the page keep its garbage collector busy.
  app.commandLine.appendSwitch('js-flags', '--external-memory-accounted-in-global-limit');
  // Or after a few crashes of its GPU process, Chromium gives no adapter.
  app.commandLine.appendSwitch('disable-gpu-process-crash-limit');
  app.disableDomainBlockingFor3DAPIs();
  return () => {
    if (
      adapter !== 'software' &&
      existsSync(memoPath()) &&
      !readFileSync(memoPath(), 'utf8').includes('\nnone')
    )
      rmSync(memoPath());
  };
}

/** Exits with 0 if this process's switches give a hardware device. */
export async function probe(): Promise<void> {
  const { webContents } = openWindow('probe.html', { show: false });
  const found = await webContents
    .executeJavaScript(
      `navigator.gpu.requestAdapter({ powerPreference: 'high-performance' })
        .then((adapter) => adapter.requestDevice().then(() => !adapter.info.isFallbackAdapter))`,
    )
    .catch(() => false);
  app.exit(found ? 0 : 1);
}
