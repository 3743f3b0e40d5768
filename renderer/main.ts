import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { connectToMain, main } from './connection';
import { useExport } from './stores/export';
import { useFiles } from './stores/files';
import { useStatus } from './stores/status';
import './style.css';

const app = createApp(App).use(createPinia());
const [files, exporting, status] = [useFiles(), useExport(), useStatus()];
app.config.errorHandler = status.complain;

const gpuInfo = connectToMain({
  opened: files.add,
  outputChanged: (folder) => void (exporting.folder = folder),
  previewAdvanced: (share) => void (status.previewShare = share),
  statusChanged: ({ id, status }) => files.setStatus(id, status),
});
gpuInfo.then(
  (info) => (status.gpu = info),
  (error: Error) => (status.gpuError = error.message),
);
app.mount('#app');
main.start().catch(status.complain);
