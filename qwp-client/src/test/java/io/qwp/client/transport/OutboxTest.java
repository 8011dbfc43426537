package io.qwp.client.transport;

import static io.qwp.client.transport.Connectors.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The outbox over a socket that takes as many bytes as the test allows. */
class OutboxTest {
  private static final int PAYLOAD_BYTES = 100;
  private static final int MASK_AT = 2;
  private static final int PAYLOAD_AT = 6;
  private static final int BROKEN = -1;

  private final ByteArrayOutputStream wire = new ByteArrayOutputStream();
  private final List<OutgoingFrame> handedOver = new ArrayList<>();
  private final Outbox outbox = new Outbox(new Socket(), handedOver::add);
  private int room = Integer.MAX_VALUE;

  @Test
  void aSmallFrameNeedsNoOtherThread() {
    OutgoingFrame frame = frame(PAYLOAD_BYTES);

    outbox.add(frame);

    assertThat(frame.isWritten()).isTrue();
    assertThat(handedOver).isEmpty();
    assertThat(payloadOnTheWire()).isEqualTo(randomBytes(PAYLOAD_BYTES));
  }

  @ParameterizedTest
  @ValueSource(ints = {BROKEN, 0, 1, 5, 6, 7, 105})
  void theIoThreadSendsJustWhatTheSocketDidNotTake(int taken) {
    room = taken;
    OutgoingFrame frame = frame(PAYLOAD_BYTES);
    outbox.add(frame);
    assertThat(frame.isWritten()).isFalse();

    EmbeddedChannel channel = new EmbeddedChannel();
    FrameWriter writer = new FrameWriter(channel, Route.SMALL_BUFFER_BYTES, () -> {});
    handedOver.forEach(writer::add);
    ByteBuf rest = channel.readOutbound();
    wire.writeBytes(ByteBufUtil.getBytes(rest));
    rest.release();
    writer.close();

    assertThat(frame.isWritten()).isTrue();
    assertThat(payloadOnTheWire()).isEqualTo(randomBytes(PAYLOAD_BYTES));
  }

  @Test
  void aSmallFrameNeverPassesOneThatWaits() {
    OutgoingFrame large = frame(Route.SMALL_BUFFER_BYTES);
    OutgoingFrame small = frame(1);
    outbox.add(large);
    outbox.add(small);
    assertThat(handedOver).containsExactly(large, small);
    assertThat(wire.size()).isZero();

    handedOver.forEach(frame -> frame.settle(true));
    outbox.add(frame(PAYLOAD_BYTES));

    assertThat(payloadOnTheWire()).isEqualTo(randomBytes(PAYLOAD_BYTES));
  }

  private static OutgoingFrame frame(int length) {
    return new OutgoingFrame(Opcode.BINARY, randomBytes(length), 0, length);
  }

  private byte[] payloadOnTheWire() {
    byte[] bytes = wire.toByteArray();
    byte[] payload = new byte[bytes.length - PAYLOAD_AT];
    for (int i = 0; i < payload.length; i++) {
      payload[i] = (byte) (bytes[PAYLOAD_AT + i] ^ bytes[MASK_AT + i % 4]);
    }
    return payload;
  }

  private final class Socket implements WritableByteChannel {
    @Override
    public int write(ByteBuffer bytes) throws IOException {
      if (room == BROKEN) {
        throw new IOException("broken pipe");
      }
      byte[] taken = new byte[Math.min(room, bytes.remaining())];
      bytes.get(taken);
      wire.writeBytes(taken);
      return taken.length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
