package io.qwp.client.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The writer over a socket that takes a chunk only when the test says so. */
class FrameWriterTest {
  private final List<ChannelPromise> chunks = new ArrayList<>();
  private final EmbeddedChannel channel =
      new EmbeddedChannel(
          new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object chunk, ChannelPromise promise) {
              ReferenceCountUtil.release(chunk);
              chunks.add(promise);
            }
          });
  private boolean failed;
  private final FrameWriter writer = new FrameWriter(channel, 64, () -> failed = true);
  private final OutgoingFrame twoChunks = new OutgoingFrame(Opcode.BINARY, new byte[100], 0, 100);

  @AfterEach
  void freeBuffer() {
    writer.close();
  }

  @Test
  void anArrayThatItsSenderTookBackNeverCompletesAFrame() {
    writer.add(twoChunks);

    twoChunks.abandon();
    chunks.get(0).setSuccess();

    assertThat(chunks).hasSize(1);
  }

  @Test
  void pongsWaitForTheFrameInProgressAndOnlyTheLatestIsSent() {
    writer.add(twoChunks);
    for (int i = 0; i < 100; i++) {
      writer.add(OutgoingFrame.control(Opcode.PONG, new byte[1]));
    }

    chunks.get(0).setSuccess();
    assertThat(twoChunks.isWritten()).isFalse();
    chunks.get(1).setSuccess();
    assertThat(twoChunks.isWritten()).isTrue();
    chunks.get(2).setSuccess();

    assertThat(chunks).hasSize(3);
  }

  @Test
  void nothingFollowsAFailedWrite() throws InterruptedException {
    writer.add(twoChunks);

    chunks.get(0).setFailure(new IOException("broken pipe"));
    writer.add(OutgoingFrame.control(Opcode.PING, new byte[1]));
    writer.close();

    assertThat(failed).isTrue();
    assertThat(chunks).hasSize(1);
    assertThat(twoChunks.awaitSettled(0)).isTrue();
    assertThat(twoChunks.isWritten()).isFalse();
  }
}
