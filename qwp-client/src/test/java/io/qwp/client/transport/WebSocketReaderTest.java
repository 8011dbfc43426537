package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.payload;
import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.qwp.client.error.ProtocolException;
import io.qwp.testkit.Peer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketReaderTest {
  private static final byte[] FRAGMENTED = randomBytes(700);

  @Property(tries = 100, seed = "6")
  void framesAreTheSameWhereverTheReadsEnd(@ForAll Random random) {
    Collector collector = new Collector();
    byte[] stream = stream();

    for (int at = 0; at < stream.length; ) {
      int count = Math.min(1 + random.nextInt(at < 900 ? 5 : 30_000), stream.length - at);
      collector.read(ByteBuffer.wrap(stream, at, count));
      at += count;
    }

    assertThat(collector.payloads)
        .containsExactly(new byte[0], randomBytes(3), FRAGMENTED, randomBytes(66_000));
  }

  @Tag("small-heap")
  @Property(tries = 500, seed = "6")
  void damagedFramesAreReadOrRefusedAsProtocolErrors(@ForAll Random random) {
    byte[] stream = Arrays.copyOf(stream(), 800);
    stream[random.nextInt(24)] = (byte) random.nextInt();

    Throwable failure = catchThrowable(() -> new Collector().read(ByteBuffer.wrap(stream)));

    assertThat(failure == null || failure instanceof ProtocolException).as("%s", failure).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "8280,                 masked",
    "c200,                 reserved bit",
    "8300,                 opcode 3",
    "8000,                 out of order",
    "02008200,             out of order",
    "0900,                 control frame",
    "897e007e,             control frame",
    "827f0000000004000001, larger than",
    "827fffffffffffffffff, larger than"
  })
  void anInvalidHeaderIsRefusedBeforeItsPayload(String hex, String message) {
    assertThatThrownBy(() -> new Collector().read(hex))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aClaimedLengthDoesNotSizeAnAllocation() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Collector collector = new Collector();
    collector.read("8200");
    long before = threads.getCurrentThreadAllocatedBytes();

    collector.read("827f000000000400000001");

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
  }

  /** An empty message, a message in fragments with a ping between them, and a long one. */
  private static byte[] stream() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Peer.frame(Peer.BINARY, true, new byte[0]));
    out.writeBytes(Peer.frame(Peer.BINARY, false, Arrays.copyOfRange(FRAGMENTED, 0, 4)));
    out.writeBytes(Peer.frame(Peer.PING, true, randomBytes(3)));
    out.writeBytes(Peer.frame(Opcode.CONTINUATION, true, Arrays.copyOfRange(FRAGMENTED, 4, 700)));
    out.writeBytes(Peer.frame(Peer.BINARY, true, randomBytes(66_000)));
    return out.toByteArray();
  }

  private static final class Collector implements WebSocketReader.Sink {
    final List<byte[]> payloads = new ArrayList<>();
    final WebSocketReader reader = new WebSocketReader(this, new SpareArrays(1));

    void read(String hex) {
      read(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    void read(ByteBuffer arrived) {
      try {
        while (arrived.hasRemaining()) {
          reader.readFrom(
              target -> {
                byte[] taken = new byte[Math.min(arrived.remaining(), target.remaining())];
                arrived.get(taken);
                target.put(taken);
                return taken.length;
              });
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void onBinary(Message message) {
      payloads.add(payload(message));
    }

    @Override
    public void onControl(int opcode, byte[] payload) {
      payloads.add(payload);
    }
  }
}
