#!/usr/bin/env node
// Stands in for fpm, a Ruby program that electron-builder would download to make the .deb. It takes the options that
// electron-builder passes, and calls dpkg-deb.

import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const FIELDS = {
  name: 'Package',
  version: 'Version',
  architecture: 'Architecture',
  maintainer: 'Maintainer',
  category: 'Section',
  'deb-priority': 'Priority',
  d: 'Depends',
  'deb-recommends': 'Recommends',
  url: 'Homepage',
  description: 'Description',
};
const SCRIPTS = { 'after-install': 'postinst', 'after-remove': 'postrm' };
const OTHERS = ['package', 'deb-compression', 's', 't', 'vendor', 'license', 'iteration'];

const names = [...Object.keys({ ...FIELDS, ...SCRIPTS }), ...OTHERS];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(names.map((name) => [name, { type: 'string', multiple: true }])),
    force: { type: 'boolean' },
  },
});

using stage = mkdtempDisposableSync(join(tmpdir(), 'stillgrain-deb-'));
for (const [from, to] of positionals.map((pair) => pair.split(/=(?=[^=]*$)/)))
  cpSync(from, join(stage.path, to), { recursive: true, verbatimSymlinks: true });
const kibibytes = parseInt(execFileSync('du', ['-sk', stage.path]));

const control = join(stage.path, 'DEBIAN');
mkdirSync(control);
const lines = Object.entries(FIELDS)
  .filter(([option]) => values[option]?.[0])
  .map(([option, field]) => `${field}: ${values[option].join(', ')}\n`);
writeFileSync(join(control, 'control'), `${lines.join('')}Installed-Size: ${kibibytes}\n`);
for (const [option, name] of Object.entries(SCRIPTS))
  cpSync(values[option][0], join(control, name));

execFileSync('chmod', ['-R', 'u=rwX,go=rX', stage.path]);
execFileSync('chmod', ['+x', ...Object.values(SCRIPTS)], { cwd: control });
const how = ['--root-owner-group', `-Z${values['deb-compression']}`];
execFileSync('dpkg-deb', [...how, '--build', stage.path, ...values.package]);
