// A real Slurm of one node on loopback, to try `stillgrain submit` on. All its state is in a temporary folder.
// `npm run slurm` keeps it running until Ctrl+C.

import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ensureSystemPackages, isRoot } from './setup.js';

const MOST_WAIT_MS = 60_000;

export const canRunSlurm =
  existsSync('/usr/sbin/slurmctld') || (isRoot && existsSync('/etc/debian_version'));

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Its GPUs are only names, so that a job may ask for them. */
async function settingsFor(at) {
  const [{ username }, [host]] = [userInfo(), hostname().split('.')];
  return `ClusterName=stillgrain
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${at('munge.socket')}
StateSaveLocation=${at('state')}
SlurmdSpoolDir=${at('spool')}
SlurmctldPidFile=${at('slurmctld.pid')}
SlurmdPidFile=${at('slurmd.pid')}
SlurmctldLogFile=${at('slurmctld.log')}
SlurmdLogFile=${at('slurmd.log')}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=node NodeHostname=${host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8192 Gres=gpu:2
PartitionName=main Nodes=node Default=YES
PartitionName=gpu Nodes=node
`;
}

/** Gives the variable that leads Slurm's commands to it. */
export async function startSlurm() {
  ensureSystemPackages(['slurmctld', 'slurmd', 'slurm-client', 'munge']);
  const folder = mkdtempSync(join(tmpdir(), 'slurm-'));
  const at = (name) => join(folder, name);
  // MUNGE insists that everyone can reach its socket.
  chmodSync(folder, 0o755);
  writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 });
  writeFileSync(at('slurm.conf'), await settingsFor(at));
  writeFileSync(at('gres.conf'), 'Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n');

  const env = { ...process.env, SLURM_CONF: at('slurm.conf') };
  const daemons = [];
  const start = (name, ...args) => {
    const child = spawn(`/usr/sbin/${name}`, args, { env, stdio: 'ignore' });
    daemons.unshift({ child, ended: once(child, 'exit') });
  };
  const output = (program, ...args) => spawnSync(program, args, { env, encoding: 'utf8' }).stdout;
  async function until(isReady) {
    for (const began = Date.now(); !isReady(); await setTimeout(100))
      if (Date.now() - began > MOST_WAIT_MS) throw new Error(`Slurm is stuck; see ${folder}`);
  }
  async function stopDaemons() {
    for (const { child, ended } of daemons) {
      child.kill();
      await ended;
    }
  }

  try {
    const files = { key: 'munge.key', pid: 'munge.pid', seed: 'munge.seed' };
    const socket = `--socket=${at('munge.socket')}`;
    start(
      'munged',
      '--foreground',
      socket,
      ...Object.entries(files).map(([kind, name]) => `--${kind}-file=${at(name)}`),
    );
    await until(() => output('munge', '--no-input', socket));
    start('slurmctld', '-D');
    start('slurmd', '-D', '-N', 'node');
    await until(() => output('sinfo', '--noheader', '--format=%t').trim() === 'idle');
  } catch (error) {
    await stopDaemons();
    throw error;
  }
  return {
    variables: { SLURM_CONF: env.SLURM_CONF },
    async stop() {
      output('scancel', '--me');
      await until(() => !output('squeue', '--noheader'));
      await stopDaemons();
      rmSync(folder, { recursive: true });
    },
  };
}

if (process.argv[1] === import.meta.filename) {
  const { variables, stop } = await startSlurm();
  console.log(`Slurm is running. In another shell:\n  export SLURM_CONF=${variables.SLURM_CONF}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await stop();
}
