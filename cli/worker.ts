import { batchService } from '../core/batch/service';
import { serveThread } from '../core/batch/threads';

serveThread(batchService);
