package io.qwp.flink.sink.internal;

import io.qwp.client.internal.concurrent.Daemons;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that is on disk once it is closed. Only the writing thread touches Flink's stream, which
 * is not thread-safe.
 */
final class SyncedOutputStream extends FilterOutputStream {
  static final int SYNC_BYTES = 8 << 20;

  private final FSDataOutputStream file;
  private final @Nullable Callable<?> syncEarly;
  private @Nullable Future<?> earlySync;
  private long unsyncedBytes;

  /**
   * Takes a function that syncs the file from another thread while it grows, if the file system has
   * one. Without it, each checkpoint waits for the whole log to reach the disk.
   */
  SyncedOutputStream(FSDataOutputStream file, @Nullable Callable<?> syncEarly) {
    super(file);
    this.file = file;
    this.syncEarly = syncEarly;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    file.write(bytes, offset, length);
    unsyncedBytes += length;
    if (syncEarly != null
        && unsyncedBytes >= SYNC_BYTES
        && (earlySync == null || earlySync.isDone())) {
      awaitEarlySync();
      unsyncedBytes = 0;
      FutureTask<?> sync = new FutureTask<>(syncEarly);
      earlySync = sync;
      Daemons.newThread("qwp-log-sync", sync).start();
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      awaitEarlySync();
      file.sync();
    }
  }

  /** The kernel may report a lost write only once, so a later sync that succeeds proves nothing. */
  private void awaitEarlySync() throws IOException {
    try {
      if (earlySync != null) {
        earlySync.get();
      }
    } catch (ExecutionException e) {
      throw new IOException("Cannot sync the file", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while syncing the file");
    }
  }
}
