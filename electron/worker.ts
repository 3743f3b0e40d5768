import { type BatchHost, batchService } from '../core/batch/service';
import { codecs } from '../core/formats/codecs';
import { previewService } from '../core/preview/service';
import { serveThread } from '../core/threads/thread';

codecs.script = new URL(/* @vite-ignore */ './helper.js', import.meta.url);
serveThread<BatchHost>((host) => ({ ...batchService(host), ...previewService(host) }));
