// Gives the page two message ports and nothing else: one to the main process, and one over which the
// main process reaches the GPU worker.

import { ipcRenderer, webUtils } from 'electron';
import { handedOver } from '../core/rpc';

function relay(channel: string): MessagePort {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => ipcRenderer.send(channel, data);
  ipcRenderer.on(channel, (_, message) => port1.postMessage(message, handedOver(message)));
  return port2;
}

window.addEventListener('DOMContentLoaded', () =>
  window.postMessage('ports', '/', [relay('window'), relay('compute')]),
);

// Only a real drop yields paths, and the page never sees them.
window.addEventListener('drop', (event) => {
  const paths = Array.from(event.dataTransfer?.files ?? [], (file) =>
    webUtils.getPathForFile(file),
  );
  ipcRenderer.send('drop', paths.filter(Boolean));
});
