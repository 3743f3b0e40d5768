appId: org.stillgrain.app
directories:
  output: release
  buildResources: resources
# Worker threads and the WebAssembly codecs read their files from the disk.
asar: false
npmRebuild: false
files:
  - dist/{electron,preload,renderer}/**
  - resources/**
  # Dawn and native sharp are for the command line.
  - '!node_modules/{webgpu,sharp}/**'
  - '!node_modules/@img/sharp-{darwin,libvips,linux,win32}*/**'
  - '!node_modules/h5wasm/{src,dist/esm,dist/iife}/**'
linux:
  target: tar.gz
  category: Science
mac:
  target: dmg
  category: public.app-category.photography
win:
  target: nsis
