package io.qwp.client.ingress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.ModelServer;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.FrameEncoder;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.FrameRejectedException;
import io.qwp.client.error.SenderException;
import io.qwp.client.error.ServerStatus;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.types.QwpType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FramePublisherTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void publishesTableBuffersWithTheirSymbolsAndClearsThem() {
    try (ModelServer server = new ModelServer();
        IngressSession session = IngressSession.inMemory(QwpConfig.parse(server.url()))) {
      FramePublisher publisher = new FramePublisher(session, new FrameEncoder());
      TableBuffer table = publisher.newTable("t");
      addRow(table, "a");
      Publication deferred = publisher.publishTables(List.of(table), true);
      assertThat(deferred.published()).isCompletedWithValue(0L);
      assertThat(deferred.acknowledged()).isNotDone();
      addRow(table, "b");

      assertThat(publisher.publishTables(List.of(table), false).acknowledged())
          .succeedsWithin(PATIENCE)
          .isEqualTo(1L);
      assertThat(deferred.acknowledged()).succeedsWithin(PATIENCE);
      assertThat(server.rows("t")).containsExactly(Map.of("s", "a"), Map.of("s", "b"));
    }
  }

  @Test
  void aFailureReachesTheListenerAndTheMetricsThoughNobodyWaits() {
    CompletableFuture<ErrorEvent> heard = new CompletableFuture<>();
    FakeSocket socket = new FakeSocket(true, false);
    IngressSession session = session(socket, FakeSocket.CONFIG, heard);
    Publication publication =
        new FramePublisher(session, new FrameEncoder()).publishFrames(List.of(Frame.commit()));

    socket.reply(Replies.rejected(ServerStatus.SECURITY_ERROR.code(), 0, "read-only"));

    assertThat(heard.join().policy()).isEqualTo(ErrorEvent.Policy.TERMINAL);
    assertThat(session.metrics().events().errors()).isOne();
    assertThatThrownBy(publication.acknowledged()::join)
        .hasCauseInstanceOf(FrameRejectedException.class);
    assertThatThrownBy(session::close).isInstanceOf(FrameRejectedException.class);
  }

  @Test
  void aBatchThatCannotBePublishedFailsBothFuturesAndCloseFailsThoseInFlight() {
    CompletableFuture<ErrorEvent> heard = new CompletableFuture<>();
    QwpConfig config =
        FakeSocket.CONFIG
            .with(Keys.SF_MAX_SEGMENT_BYTES, 100L)
            .with(Keys.CLOSE_FLUSH_TIMEOUT_MILLIS, 0L);
    IngressSession session = session(new FakeSocket(true, false), config, heard);
    FramePublisher publisher = new FramePublisher(session, new FrameEncoder());

    Publication refused = publisher.publishFrames(List.of(new IdFrames().committed(50)));
    Publication inFlight = publisher.publishFrames(List.of(Frame.commit()));
    session.close();

    assertThatThrownBy(refused.published()::join).hasCauseInstanceOf(SizeLimitException.class);
    assertThat(refused.acknowledged()).isCompletedExceptionally();
    assertThat(heard.join().error()).isInstanceOf(SizeLimitException.class);
    assertThatThrownBy(inFlight.acknowledged()::join).hasCauseInstanceOf(SenderException.class);
  }

  private static IngressSession session(
      FakeSocket socket, QwpConfig config, CompletableFuture<ErrorEvent> firstError) {
    return new IngressSession(
        config,
        new MemoryFrameStore(config),
        socket::connection,
        new Notifier(config, null, null, firstError::complete));
  }

  private static void addRow(TableBuffer table, String symbol) {
    table.column("s", QwpType.SYMBOL).appendText(symbol);
    table.commitRow();
  }
}
