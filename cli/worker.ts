import { batchService } from '../core/batch/service';
import { codecs } from '../core/formats/codecs';
import { serveThread } from '../core/threads/thread';

codecs.script = new URL(/* @vite-ignore */ './helper.js', import.meta.url);
serveThread(batchService);
