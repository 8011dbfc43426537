package io.qwp.client.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.ModelServer;
import io.qwp.client.codec.Frame;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.ingress.Replayer.Step;
import io.qwp.client.ingress.internal.RowCap;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReplayerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final IdFrames frames = new IdFrames();
  private final FrameStore store = new MemoryFrameStore(FakeSocket.CONFIG);

  @Test
  void withoutRollbackItClosesOnlyOnceEarlierCommitsAreDurable() {
    store.append(
        List.of(
            frames.committed(1),
            frames.deferred(1),
            Frame.rollback(),
            Frame.rollback(),
            frames.committed(1)));
    FakeSocket first = new FakeSocket(false, true);
    Replayer replayer = new Replayer(store, first.connection(), RowCap.REFUSE);

    assertThat(stepOn(replayer)).isEqualTo(Step.IDLE);
    first.reply(Replies.ok(0, Map.of("t", 1L)));
    assertThat(stepOn(replayer)).isEqualTo(Step.IDLE);
    assertThat(store.acknowledged()).isEqualTo(-1);
    first.reply(Replies.durable(Map.of("t", 1L)));
    assertThat(stepOn(replayer)).isEqualTo(Step.RECONNECT);
    assertThat(first.isOpen()).isFalse();
    assertThat(first.sent).hasSize(2);

    FakeSocket second = new FakeSocket(false, true);
    assertThat(stepOn(new Replayer(store, second.connection(), RowCap.REFUSE)))
        .isEqualTo(Step.IDLE);
    assertThat(store.acknowledged()).isEqualTo(3);
    assertThat(second.sent).map(Frame::tableCount).containsExactly(0, 1);
  }

  @Test
  void aFrameThatWentInPiecesIsAcknowledgedOnlyWithItsLastPiece() {
    store.append(List.of(frames.committed(300)));
    FakeSocket socket = new FakeSocket(true, false);
    Replayer replayer = new Replayer(store, socket.connection(), RowCap.COMMIT_IN_PARTS);
    stepOn(replayer);

    socket.reply(Replies.ok(socket.sent.size() - 2));
    stepOn(replayer);
    assertThat(store.acknowledged()).isEqualTo(-1);
    socket.reply(Replies.ok(socket.sent.size() - 1));
    stepOn(replayer);
    assertThat(store.acknowledged()).isZero();
  }

  @Test
  void drainGoesOnOverNewConnectionsAndLetsALargeCommitSplit() {
    store.append(List.of(frames.deferred(8), frames.deferred(8), Frame.rollback()));
    store.append(List.of(frames.deferred(8), frames.deferred(8), frames.committed(1)));
    try (ModelServer server = new ModelServer().rollback(false).maxUncommittedRows(10)) {
      QwpConfig config = QwpConfig.parse(server.url());
      Connector connector = Connector.forIngress(config, ConnectHooks.none());
      for (boolean expected : new boolean[] {false, true}) {
        try (IngressConnection connection = IngressConnection.open(connector, config)) {
          assertThat(
                  new Replayer(store, connection, RowCap.COMMIT_IN_PARTS_UNLESS_ROLLED_BACK)
                      .drain(PATIENCE))
              .isEqualTo(expected);
        }
      }

      assertThat(server.ids()).isEqualTo(LongStream.range(16, 33).boxed().toList());
      assertThat(store.acknowledged()).isEqualTo(5);
    }
  }

  /** Each connection has its own rollback support, frame cap and row cap, and may be cut. */
  @Property(tries = 16, seed = "1")
  void overMixedServersExactlyTheCommittedTransactionsAreStored(
      @ForAll long seed, @ForAll boolean cuts) {
    Random random = new Random(seed);
    Random serverRandom = new Random(seed + 1);
    IdFrames ids = new IdFrames();
    List<Long> committed = new ArrayList<>();
    try (ModelServer server = new ModelServer()) {
      server.offerEachConnection(
          () ->
              new ModelServer.Terms(
                  serverRandom.nextBoolean(),
                  200 + serverRandom.nextInt(600),
                  serverRandom.nextBoolean() ? 61 : 1000));
      server.rollback(false);
      server.intercept(
          (peer, sequence, frame) -> {
            boolean cut = cuts && serverRandom.nextInt(25) == 0;
            if (cut) {
              peer.cut();
            }
            return !cut;
          });
      try (IngressSession session =
          IngressSession.inMemory(QwpConfig.parse(server.url() + "transaction=strict;"))) {
        for (int transaction = 0; transaction < 15; transaction++) {
          long first = ids.nextId();
          boolean commits = random.nextBoolean();
          // Only a transaction that is rolled back may be over the lower row cap.
          for (int left = random.nextInt(commits ? 3 : 6); left > 0; left--) {
            session.append(List.of(ids.deferred(1 + random.nextInt(30))));
          }
          session.append(List.of(commits ? Frame.commit() : Frame.rollback()));
          if (commits) {
            LongStream.range(first, ids.nextId()).forEach(committed::add);
          }
        }
      }

      // A cut can lose an acknowledgement, and so repeat a transaction.
      assertThat(cuts ? server.ids().stream().distinct().toList() : server.ids())
          .isEqualTo(committed);
      assertThat(server.rows("t"))
          .allMatch(row -> row.get("s").equals("s" + (Long) row.get("id") % 97));
    }
  }

  private static Step stepOn(Replayer replayer) {
    Step step = replayer.step();
    while (step == Step.SENT) {
      step = replayer.step();
    }
    return step;
  }
}
