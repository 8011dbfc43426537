package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncedOutputStreamTest {
  @TempDir private Path directory;

  @Test
  void syncsWhatFollowsAnEarlySyncBeforeItCloses() throws IOException {
    AtomicLong synced = new AtomicLong();
    LocalDataOutputStream file =
        new LocalDataOutputStream(directory.resolve("log").toFile()) {
          @Override
          public void sync() throws IOException {
            synced.set(getPos());
          }
        };

    try (OutputStream out = new SyncedOutputStream(file)) {
      out.write(new byte[SyncedOutputStream.SYNC_BYTES]);
      Awaitility.await().until(() -> synced.get() == SyncedOutputStream.SYNC_BYTES);
      out.write(new byte[1]);
    }

    assertThat(synced).hasValue(SyncedOutputStream.SYNC_BYTES + 1);
  }

  @Test
  void failsIfAnEarlySyncDidThoughTheLastWouldSucceed() throws IOException {
    AtomicBoolean failed = new AtomicBoolean();
    OutputStream out =
        new SyncedOutputStream(
            new LocalDataOutputStream(directory.resolve("log").toFile()) {
              @Override
              public void sync() throws IOException {
                if (!failed.getAndSet(true)) {
                  throw new IOException("bad sector");
                }
              }
            });

    out.write(new byte[SyncedOutputStream.SYNC_BYTES]);
    Awaitility.await().untilTrue(failed);

    assertThatIOException().isThrownBy(out::close).havingRootCause().withMessage("bad sector");
  }
}
