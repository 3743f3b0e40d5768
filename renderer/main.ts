import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { runCommand } from './commands';
import { connectToMain, main } from './connection';
import { useFiles } from './stores/files';
import { useProject } from './stores/project';
import { useQueue } from './stores/queue';
import { useStatus } from './stores/status';
import './style.css';

const app = createApp(App).use(createPinia());
const [files, project, status] = [useFiles(), useProject(), useStatus()];
app.config.errorHandler = status.complain;

const { setUp, gpu } = connectToMain({
  work: project.work,
  load: project.load,
  opened: files.add,
  arrived: files.include,
  projectChanged: (news) => void (project.news = news),
  command: runCommand,
  complain: status.complain,
  previewAdvanced: (share) => void (status.previewShare = share),
  queueChanged: useQueue().take,
});
void setUp.then((found) => (status.setUp = found));
gpu.then(
  (info) => (status.gpu = info),
  (error: Error) => (status.gpuError = error.message),
);
app.mount('#app');
main.start().catch(status.complain);
