import { previewService } from '../core/batch/preview';
import { type BatchHost, batchService } from '../core/batch/service';
import { codecs } from '../core/formats/codecs';
import { serveThread } from '../core/threads/thread';

codecs.script = new URL(/* @vite-ignore */ './helper.js', import.meta.url);
serveThread<BatchHost>((host) => ({ ...batchService(host), ...previewService(host) }));
