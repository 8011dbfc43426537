package io.qwp.client.ingress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.qwp.client.codec.Allocations;
import io.qwp.client.codec.Frame;
import io.qwp.client.error.AckTimeoutException;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;

class IngressConnectionTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final FakeSocket socket = new FakeSocket(false, false);
  private final IngressConnection connection = socket.connection();
  private final IdFrames frames = new IdFrames();

  @Test
  void sendsMissingSymbolsFirstInDeferredFramesThatCountOnTheWire() {
    frames.committed(3);

    assertThat(connection.send(frames.committed(1), frames.symbols())).isOne();
    assertThat(connection.send(frames.committed(1), frames.symbols())).isEqualTo(2);
    assertThat(socket.sent.get(0)).matches(frame -> frame.isDeferred() && frame.symbolEnd() == 3);
  }

  @Test
  void neverSendsASecondDictionaryAnUnconfirmedRollbackOrAnOversizedFrame() {
    connection.send(frames.deferred(1), frames.symbols());
    IdFrames other = new IdFrames();

    assertThatIllegalStateException()
        .isThrownBy(() -> connection.send(other.deferred(1), other.symbols()));
    assertThatIllegalStateException().isThrownBy(connection::rollback);
    assertThatIllegalStateException()
        .isThrownBy(() -> connection.send(Frame.rollback(), frames.symbols()));
    assertThatExceptionOfType(SizeLimitException.class)
        .isThrownBy(() -> connection.send(frames.deferred(200), frames.symbols()));
    assertThat(socket.sent).hasSize(1);
  }

  @Test
  void aRoundTripSurfacesTheRejectionOfADeferredFrame() {
    connection.send(frames.deferred(1), frames.symbols());
    assertThatExceptionOfType(AckTimeoutException.class)
        .isThrownBy(() -> connection.roundTrip(Duration.ofMillis(1)));
    assertThat(connection.hasUnconfirmedFrames()).isTrue();
    socket.onPing = socket::pong;
    connection.roundTrip(PATIENCE);
    assertThat(connection.hasUnconfirmedFrames()).isFalse();

    socket.onPing =
        token -> {
          socket.reply(Replies.rejected(0x7F, 0, "new kind of fault"));
          socket.pong(token);
        };
    assertThatExceptionOfType(FrameRejectedException.class)
        .isThrownBy(() -> connection.roundTrip(PATIENCE))
        .withMessageContainingAll("UNKNOWN (0x7F)", "new kind of fault");
  }

  @Test
  void anOkAfterARejectionCountsForNothing() {
    connection.commit();
    connection.commit();
    socket.reply(Replies.rejected(ServerStatus.WRITE_ERROR.code(), 0, "no"));
    socket.reply(Replies.ok(1));

    assertThat(connection.acknowledged()).isEqualTo(-1);
    assertThatExceptionOfType(FrameRejectedException.class).isThrownBy(connection::commit);
  }

  @Test
  void anOkForAFrameThatWasNotSentIsAProtocolError() {
    connection.commit();
    socket.reply(Replies.ok(1));

    assertThatExceptionOfType(ProtocolException.class)
        .isThrownBy(() -> connection.awaitAcknowledged(0, PATIENCE));
  }

  @Test
  void waitingForADurableAcknowledgementPingsForIt() {
    FakeSocket durable = new FakeSocket(true, true);
    IngressConnection waiting = durable.connection();
    durable.onPing = token -> durable.reply(Replies.durable(Map.of("t", 1L)));
    long commit = waiting.commit();
    durable.reply(Replies.ok(commit, Map.of("t", 1L)));
    assertThat(waiting.acknowledged()).isEqualTo(-1);

    waiting.awaitAcknowledged(commit, Duration.ofSeconds(20));
  }

  @Tag("small-heap")
  @Property(tries = 500, seed = "1")
  void aDamagedReplyIsATypedFailureOrHarmless(@ForAll long seed, @ForAll boolean durableAcks) {
    Random random = new Random(seed);
    List<byte[]> replies =
        List.of(
            Replies.ok(1, Map.of("trades", 7L)),
            Replies.durable(Map.of("trades", 7L)),
            Replies.rejected(9, 1, "disk is full"));
    byte[] original = replies.get(random.nextInt(replies.size()));
    byte[] damaged =
        Arrays.copyOf(
            original, random.nextBoolean() ? original.length : random.nextInt(original.length + 4));
    for (int left = random.nextInt(4); left > 0 && damaged.length > 0; left--) {
      damaged[random.nextInt(damaged.length)] =
          (byte) (random.nextBoolean() ? -1 : random.nextInt());
    }
    FakeSocket target = new FakeSocket(true, durableAcks);
    IngressConnection tested = target.connection();
    tested.commit();
    tested.commit();

    assertThat(Allocations.bytesDuring(() -> target.reply(damaged))).isLessThan(4 << 20);
    assertThat(tested.acknowledged()).isBetween(-1L, 1L);
    if (!tested.isOpen()) {
      assertThat(tested.failure())
          .isInstanceOfAny(ProtocolException.class, FrameRejectedException.class);
      assertThat(tested.acknowledged()).isEqualTo(-1);
    }
  }
}
