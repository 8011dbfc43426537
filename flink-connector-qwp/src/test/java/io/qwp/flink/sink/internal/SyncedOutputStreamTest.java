package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncedOutputStreamTest {
  @TempDir private Path directory;

  @Test
  void syncsFlinksStreamOnlyOnTheWritingThreadAndOnlyAtTheEnd() throws IOException {
    List<Object> syncs = new CopyOnWriteArrayList<>();
    LocalDataOutputStream file =
        new LocalDataOutputStream(directory.resolve("log").toFile()) {
          @Override
          public void sync() throws IOException {
            syncs.add(List.of(Thread.currentThread(), getPos()));
          }
        };

    try (OutputStream out = new SyncedOutputStream(file, () -> syncs.add("early"))) {
      out.write(new byte[SyncedOutputStream.SYNC_BYTES]);
      out.write(new byte[1]);
    }

    assertThat(syncs)
        .containsExactly(
            "early", List.of(Thread.currentThread(), SyncedOutputStream.SYNC_BYTES + 1L));
  }

  @Test
  void failsIfAnEarlySyncDidThoughTheLastWouldSucceed() throws IOException {
    OutputStream out =
        new SyncedOutputStream(
            new LocalDataOutputStream(directory.resolve("log").toFile()),
            () -> {
              throw new IOException("bad sector");
            });
    out.write(new byte[SyncedOutputStream.SYNC_BYTES]);

    assertThatIOException().isThrownBy(out::close).havingRootCause().withMessage("bad sector");
  }
}
