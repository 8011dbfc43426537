package io.qwp.suites.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.QwpSender;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedServer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogTest {
  private static final int HEAP_MEGABYTES = 16;
  private static final int ROW_BYTES = 1024;
  private static final long BACKLOG_BYTES = 10L * HEAP_MEGABYTES << 20;

  private final AtomicLong receivedBytes = new AtomicLong();

  /** Delivers a journal and ends. */
  static final class Drain {
    public static void main(String[] args) {
      QwpSender.fromConfig(args[0] + "close_flush_timeout_millis=240000;").close();
    }
  }

  @Test
  void aBacklogTenTimesTheHeapDrains(@TempDir Path directory) throws Exception {
    try (ScriptedServer server = ScriptedServer.start().refuseWith(503)) {
      String config = server.url() + "sf_dir=" + directory + ";sf_durability=memory;";
      writeBacklog(config + "initial_connect_retry=async;close_flush_timeout_millis=0;");
      server.onConnect(this::acknowledgeAll).admit();

      Path log = directory.resolve("drain.log");
      Process drain =
          ChildJvm.command(HEAP_MEGABYTES, Drain.class, config).redirectError(log.toFile()).start();
      try {
        assertThat(drain.waitFor()).as(Files.readString(log)).isZero();
      } finally {
        drain.destroyForcibly();
      }
    }

    assertThat(receivedBytes).hasValueGreaterThan(BACKLOG_BYTES);
    assertThat(directory.resolve("default")).isDirectoryNotContaining("glob:**.sfa");
  }

  private static void writeBacklog(String config) {
    String text = "x".repeat(ROW_BYTES);
    try (QwpSender sender = QwpSender.fromConfig(config)) {
      for (long written = 0; written < BACKLOG_BYTES; written += ROW_BYTES) {
        sender.table("backlog").stringColumn("text", text).atNow();
      }
    }
  }

  private void acknowledgeAll(Peer peer) {
    for (long sequence = 0; ; sequence++) {
      receivedBytes.addAndGet(peer.receive().length);
      peer.send(
          ByteBuffer.allocate(11).order(ByteOrder.LITTLE_ENDIAN).putLong(1, sequence).array());
    }
  }
}
