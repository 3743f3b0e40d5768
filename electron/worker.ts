import { previewService } from '../core/batch/preview';
import { type BatchHost, batchService } from '../core/batch/service';
import { serveThread } from '../core/batch/threads';

serveThread<BatchHost>((host) => ({ ...batchService(host), ...previewService(host) }));
