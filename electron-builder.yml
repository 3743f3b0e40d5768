appId: org.stillgrain.app
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources
electronLanguages: [en-US, en]
npmRebuild: false
publish: null
# The deb target insists on the field.
extraMetadata: { homepage: '' }

files:
  - dist/{electron,preload,renderer}/**
  - '!dist/*/licences.md'
  - resources/{icon.png,samples/**}
  # The rest is bundled, or is for the command line.
  - '!node_modules/{@webgpu,debug,detect-libc,ms,semver,sharp,webgpu}/**'
  - '!node_modules/@img/{colour,sharp-{darwin,libvips,linux,win32}*}/**'
  - '!node_modules/@cornerstonejs/*/dist/!(*wasm_decode.*)'
  - '!node_modules/h5wasm/!(package.json|dist){,/**}'
  - '!node_modules/h5wasm/dist/{esm,iife}/**'
asarUnpack:
  - resources/**
  # The LGPL lets users replace it.
  - node_modules/@img/sharp-wasm32/**
extraResources:
  - { from: resources/licences, to: licences }
  - { from: LICENSE, to: licences/Stillgrain.txt }
  - { from: dist/electron/licences.md, to: licences/main-process.md }
  - { from: dist/renderer/licences.md, to: licences/window.md }
  - { from: node_modules/h5wasm/LICENSE.txt, to: licences/h5wasm.txt }
  - { from: node_modules/@cornerstonejs/codec-charls/LICENSE, to: licences/cornerstone.txt }
  - { from: node_modules/@img/sharp-wasm32/LICENSE, to: licences/sharp.txt }
  - { from: node_modules/@img/sharp-wasm32/README.md, to: licences/sharp-libraries.md }

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true

fileAssociations:
  - ext: stillgrain
    name: Stillgrain project
    description: Stillgrain project
    mimeType: application/x-stillgrain
    role: Editor

linux:
  target: [AppImage, deb, tar.gz]
  # `stillgrain` is the command line.
  executableName: stillgrain-app
  icon: icon.svg
  category: Graphics;Science;ImageProcessing
  synopsis: Denoise pictures and image stacks on any GPU
  maintainer: The Stillgrain authors
  syncDesktopName: true
deb:
  packageCategory: science
  depends:
    - libasound2t64 | libasound2
    - libgbm1
    - libgtk-3-0t64 | libgtk-3-0
    - libnotify4
    - libnss3
    - xdg-utils
  recommends: [libvulkan1]
# The older runtime needs FUSE 2, and starts the app without its sandbox.
toolsets:
  appimage: 1.0.3

mac:
  target: dmg
  category: public.app-category.photography
  # Ad hoc: Apple silicon runs nothing unsigned.
  identity: '-'
  hardenedRuntime: false

win:
  target: nsis
nsis:
  oneClick: false
  # Its file associations work only for the whole machine.
  perMachine: true
