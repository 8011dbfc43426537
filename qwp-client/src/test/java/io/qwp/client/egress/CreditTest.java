package io.qwp.client.egress;

import static io.qwp.client.egress.ServerFrames.compressedBatch;
import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.egress.ServerFrames.longsBody;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpQueryClient;
import io.qwp.testkit.Peer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CreditTest extends ScriptedQueries {
  @Test
  void aBatchsWireSizeGoesBackOnlyOnceItIsConsumed() {
    QwpQueryClient client = connect("initial_credit=10;compression=zstd;");
    Peer peer = server.accept();
    byte[] first = compressedBatch(1, 0, longsBody(0, new long[1000]));
    byte[] second = longs(1, 1, 2);
    QueryResult result = client.query("select");
    send(peer, first, second, end(1, 1, 1001));

    result.nextBatch();
    result.grantCredit(1);
    result.completion();

    assertThat(receive(peer, 4))
        .containsExactly(
            "query 1", "credit 1 +1", "credit 1 +" + first.length, "credit 1 +" + second.length);
  }

  @Test
  void manualCreditIsLeftToTheCaller() {
    QwpQueryClient client = connect("");
    Peer peer = server.accept();
    QueryResult result = client.query(Query.of("select").withInitialCredit(10).withManualCredit());
    send(peer, longs(1, 0, 1), longs(1, 1, 2), end(1, 1, 2));

    result.forEachBatch(batch -> result.grantCredit(500));

    client.query("select");
    assertThat(receive(peer, 4))
        .containsExactly("query 1", "credit 1 +500", "credit 1 +500", "query 2");
  }

  @Test
  void aQueryCanLiftTheClientsLimit() {
    QwpQueryClient client = connect("initial_credit=10;");
    Peer peer = server.accept();
    QueryResult result = client.query(Query.of("s").withInitialCredit(0));
    send(peer, longs(1, 0, 1), end(1, 0, 1));

    result.completion();

    client.query("s");
    assertThat(peer.receive()).endsWith('s', 0, 0);
    assertThat(peer.receive()).endsWith('s', 10, 0);
  }

  @Test
  void noMoreThanTheBufferPoolIsDecodedAhead() {
    QwpQueryClient client = connect("buffer_pool_size=2;");
    Peer peer = server.accept();
    QueryResult result = client.query("select");
    send(peer, longs(1, 0, 1), longs(1, 1, 2), end(1, 1, 2));
    result.columns();

    assertThat(result.awaitCompletion(Duration.ofMillis(100))).isFalse();
    result.nextBatch();
    assertThat(result.awaitCompletion(Duration.ofMinutes(1))).isTrue();
  }

  @Test
  void anUnreadResultHoldsTheServerBack() {
    int batches = 128;
    long[] megabyte = new long[1 << 17];
    QwpQueryClient client = connect("");
    Peer peer = server.accept();
    QueryResult result = client.query("select");
    AtomicInteger sent = new AtomicInteger();
    AtomicInteger read = new AtomicInteger();
    new Thread(
            () -> {
              for (int i = 0; i < batches; i = sent.incrementAndGet()) {
                peer.send(longs(1, i, megabyte));
              }
              peer.send(end(1, batches - 1, (long) batches * megabyte.length));
            })
        .start();

    await().atMost(Duration.ofMinutes(1)).until(() -> sent.get() >= 4);
    assertThat(result.awaitCompletion(Duration.ofMillis(500))).isFalse();

    // The sockets' own buffers take a few megabytes more than the client does.
    result.forEachBatch(batch -> assertThat(sent.get() - read.incrementAndGet()).isLessThan(64));
    assertThat(read).hasValue(batches);
  }
}
