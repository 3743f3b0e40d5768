import { serveThread } from '../../threads/thread';
import { CODEC_TASKS } from '.';

serveThread(() => CODEC_TASKS);
