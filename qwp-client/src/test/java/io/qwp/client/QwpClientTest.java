package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.QueryException;
import io.qwp.client.egress.QueryResult;
import io.qwp.client.egress.ServerFrames;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.error.PoolException;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.transport.ConnectionEvent;
import io.qwp.client.types.ServerRole;
import io.qwp.testkit.Peer;
import io.qwp.testkit.ScriptedRequest;
import io.qwp.testkit.ScriptedServer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pooled client against a server that acknowledges writes and never finishes a query. */
class QwpClientTest {
  private static final String WRITE = "/write/v4";
  private static final String READ = "/read/v1";

  private final ScriptedServer server =
      ScriptedServer.start().header("X-QWP-Max-Uncommitted-Rows", "1000000").onConnect(this::serve);
  private final String url = server.url() + "auto_flush_interval=off;";
  private final AtomicInteger openConnections = new AtomicInteger();
  private final List<String> committed = new CopyOnWriteArrayList<>();
  private volatile boolean obeysCancel = true;
  private volatile boolean rejectsWrites;
  private volatile Peer queryPeer;

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void buildingContactsNobodyAndConnectOpensTheMinimums() {
    try (QwpClient client = QwpClient.builder(url + "sender_pool_min=2").build()) {
      assertThat(server.requests()).isEmpty();

      client.connect();
      client.connect();

      assertThat(routes()).containsExactly(WRITE, WRITE, READ);
    }
    eventually(() -> openConnections.get() == 0);
  }

  @Test
  void aFailedConnectKeepsWhatItOpenedAndCanBeRepeated() {
    server.respondWith(r -> r.target().equals(READ) ? ScriptedServer.response(503, "") : null);
    try (QwpClient client = QwpClient.builder(url).build()) {
      assertThatThrownBy(client::connect).isInstanceOf(ConnectFailedException.class);
      assertThatThrownBy(client::borrowQuery).isInstanceOf(ConnectFailedException.class);

      server.admit();
      client.connect();

      assertThat(routes()).containsExactly(WRITE, READ, READ, READ);
    }
  }

  @Test
  void aLazyClientTakesRowsWhileTheServerIsDownAndIsNotReapedWithThem() {
    server.refuseWith(503);
    String reapAtOnce =
        "sender_pool_min=0;idle_timeout_ms=1;housekeeper_interval_ms=100;close_flush_timeout_millis=0;";
    try (QwpClient client =
        QwpClient.fromConfig(
            url + reapAtOnce + "lazy_connect=on;reconnect_max_backoff_millis=20")) {
      write(client, "queued");
      int attempts = server.requests().size();
      eventually(() -> server.requests().size() > attempts + 25);

      server.admit();

      eventually(() -> wasCommitted("queued"));
      eventually(() -> openConnections.get() == 0);
    }
  }

  @Test
  void returningASenderFlushesItsFinishedRowsAndKeepsTheSocket() {
    try (QwpClient client = QwpClient.fromConfig(url)) {
      QwpSender first = client.borrowSender();
      TableWriter<Long> writer =
          first.writer("t", RowSchema.<Long>builder().longColumn("v", v -> v).build());
      first.table("finished").longColumn("v", 1).atNow();
      first.table("unfinished").longColumn("v", 1);

      first.close();

      assertThat(wasCommitted("finished")).isTrue();
      try (QwpSender second = client.borrowSender()) {
        second.table("second").longColumn("v", 1).atNow();
        first.close();
        assertThat(second.metrics().pendingRows()).as("after the old lease's second close").isOne();
        assertThatThrownBy(first::metrics).hasMessageContaining("closed");
        assertThatThrownBy(() -> first.table("t")).hasMessageContaining("closed");
        assertThatThrownBy(() -> writer.write(1L)).hasMessageContaining("closed");
      }
      assertThat(wasCommitted("unfinished")).isFalse();
      assertThat(routes()).containsExactly(WRITE, READ);
    }
  }

  @Test
  void aStrictLeaseLeavesNothingForTheNextBorrowerToCommit() {
    try (QwpClient client = QwpClient.fromConfig(url + "transaction=strict")) {
      write(client, "forgotten");
      try (QwpSender next = client.borrowSender()) {
        next.table("kept").longColumn("v", 1).atNow();
        next.flush();
      }

      assertThat(wasCommitted("kept")).isTrue();
      assertThat(wasCommitted("forgotten")).isFalse();
    }
  }

  @Test
  void aRejectionReachesTheBorrowerWhoCausedItAndNotTheNext() {
    try (QwpClient client = QwpClient.fromConfig(url)) {
      rejectsWrites = true;
      assertThatThrownBy(() -> write(client, "bad")).hasMessageContaining("no such type");

      rejectsWrites = false;
      write(client, "good");

      assertThat(wasCommitted("good")).isTrue();
    }
  }

  @Test
  void leasesRunSideBySideUntilThePoolIsExhausted() {
    try (QwpClient client = QwpClient.fromConfig(url + "query_pool_max=2;acquire_timeout_ms=1")) {
      assertThat(client.borrowQuery().query("a").nextBatch()).isNotNull();
      assertThat(client.borrowQuery().query("b").nextBatch()).isNotNull();

      assertThatThrownBy(client::borrowQuery)
          .isInstanceOf(PoolException.class)
          .hasMessageContaining("query_pool_max");
    }
  }

  @Test
  void returningAQueryLeaseCancelsItsQueryAndKeepsTheSocket() {
    try (QwpClient client = QwpClient.fromConfig(url + "query_close_timeout_ms=60000")) {
      QwpQueryClient first = client.borrowQuery();
      QueryResult abandoned = first.query("endless");

      first.close();

      assertThatThrownBy(abandoned::nextBatch).isInstanceOf(QueryException.class);
      assertThatThrownBy(first::metrics).isInstanceOf(PoolException.class);
      assertThatThrownBy(first::serverInfo).isInstanceOf(PoolException.class);
      assertThatThrownBy(() -> first.query("again")).isInstanceOf(PoolException.class);
      assertThat(client.borrowQuery().query("next").nextBatch()).isNotNull();
      assertThat(routes()).containsExactly(WRITE, READ);
    }
  }

  @Test
  void aConnectionThatCannotDrainIsNotLentAgain() {
    obeysCancel = false;
    try (QwpClient client = QwpClient.fromConfig(url + "query_close_timeout_ms=1")) {
      try (QwpQueryClient first = client.borrowQuery()) {
        first.query("endless");
      }

      assertThat(client.borrowQuery().query("next").nextBatch()).isNotNull();
      assertThat(routes()).containsExactly(WRITE, READ, READ);
    }
  }

  @Test
  void aLeaseClosedUnderAnotherThreadsCallEndsThatCall() {
    try (QwpClient client = QwpClient.fromConfig(url + "query_pool_max=1;connect_timeout=600000")) {
      QwpQueryClient lease = client.borrowQuery();
      server.respondWith(request -> "");
      queryPeer.cut();
      eventually(() -> !lease.isConnected());
      CompletableFuture<Void> reconnecting =
          CompletableFuture.runAsync(() -> lease.query("a"), task -> new Thread(task).start());
      eventually(() -> routes().size() == 3);

      lease.close();

      assertThatThrownBy(reconnecting::join).hasMessageContaining("closed");
      server.admit();
      assertThat(client.borrowQuery().query("b").nextBatch()).isNotNull();
    }
  }

  @Test
  void closingEndsBorrowedQueriesButNeverABorrowedSender() {
    QwpClient client = QwpClient.fromConfig(url + "acquire_timeout_ms=1");
    QueryResult running = client.borrowQuery().query("endless");
    running.nextBatch();
    QwpSender late = client.borrowSender();

    client.close();

    assertThatThrownBy(running::nextBatch).hasMessageContaining("closed");
    assertThatThrownBy(client::borrowSender).isInstanceOf(PoolException.class);
    late.table("late").longColumn("v", 1).atNow();
    late.close();
    assertThat(wasCommitted("late")).isTrue();
    eventually(() -> openConnections.get() == 0);
  }

  @Test
  void journalsAboveALoweredMaximumAreDrainedButOtherSiblingsOnlyOnRequest(@TempDir Path dir) {
    String journalled = url + "sf_dir=" + dir + ";sender_id=app;close_flush_timeout_millis=0;";
    server.refuseWith(503);
    try (QwpClient before = QwpClient.fromConfig(journalled + "lazy_connect=on");
        QwpSender first = before.borrowSender();
        QwpSender second = before.borrowSender();
        QwpSender stranger =
            QwpSender.builder(journalled + "lazy_connect=on")
                .set(Keys.SENDER_ID, "other")
                .build()) {
      first.table("slot0").longColumn("v", 1).atNow();
      second.table("slot1").longColumn("v", 1).atNow();
      stranger.table("stranger").longColumn("v", 1).atNow();
    }
    assertThat(List.of(dir.resolve("app-0"), dir.resolve("app-1")))
        .allSatisfy(slot -> assertThat(slot).isDirectory());
    server.admit();

    try (QwpClient after = QwpClient.fromConfig(journalled + "sender_pool_max=1")) {
      write(after, "fresh");
      eventually(() -> wasCommitted("slot0") && wasCommitted("slot1") && wasCommitted("fresh"));
    }
    assertThat(wasCommitted("stranger")).isFalse();

    try (QwpClient adopting = QwpClient.builder(journalled + "drain_orphans=on").build()) {
      adopting.connect();
      eventually(() -> wasCommitted("stranger"));
    }
  }

  @Test
  void aBorrowerTakesOverTheJournalThatTheDrainerHolds(@TempDir Path dir) {
    String journalled =
        url
            + "sf_dir="
            + dir
            + ";lazy_connect=on;sender_pool_min=0;reconnect_max_backoff_millis=20;close_flush_timeout_millis=0";
    server.refuseWith(503);
    try (QwpClient before = QwpClient.fromConfig(journalled)) {
      write(before, "backlog");
    }
    int attempts = server.requests().size();

    try (QwpClient after = QwpClient.fromConfig(journalled)) {
      eventually(() -> server.requests().size() > attempts + 2);
      write(after, "fresh");
      server.admit();

      eventually(() -> wasCommitted("backlog") && wasCommitted("fresh"));
    }
  }

  @Test
  void oneSideMayOverrideItsOwnSettingsButNotTheCluster() {
    QwpClientBuilder builder = QwpClient.builder(url).setForQueries(Keys.CLIENT_ID, "reader");

    assertThatThrownBy(() -> builder.setForSenders(Keys.ADDR, server.address()))
        .isInstanceOf(QwpConfigException.class);
    try (QwpClient client = builder.setForSenders(Keys.CLIENT_ID, "writer").build()) {
      client.connect();
    }
    assertThat(server.requests())
        .map(r -> r.header("X-QWP-Client-Id"))
        .containsExactly("writer", "reader");
  }

  @Test
  void theSidesMayBeConfiguredApart() {
    try (ScriptedServer replica = ScriptedServer.start().onConnect(this::serve);
        QwpClient client =
            QwpClient.builder(QwpConfig.parse(url), QwpConfig.parse(replica.url() + "token=t"))
                .build()) {
      client.connect();

      assertThat(routes()).containsExactly(WRITE);
      assertThat(server.requests().get(0).header("Authorization")).isNull();
      assertThat(replica.requests().get(0).header("Authorization")).isEqualTo("Bearer t");
    }
  }

  @Test
  void queryConnectionsHaveAListenerOfTheirOwn() {
    CompletableFuture<ConnectionEvent> heard = new CompletableFuture<>();
    try (QwpClient client = QwpClient.builder(url).onQueryConnection(heard::complete).build();
        QwpQueryClient queries = client.borrowQuery()) {
      assertThat(heard.join().kind()).isEqualTo(ConnectionEvent.Kind.CONNECTED);
      eventually(() -> queries.metrics().connectionListener().delivered() == 1);
    }
  }

  private static void write(QwpClient client, String table) {
    try (QwpSender sender = client.borrowSender()) {
      sender.table(table).longColumn("v", 1).atNow();
    }
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(30)).until(condition);
  }

  private List<String> routes() {
    return server.requests().stream().map(ScriptedRequest::target).toList();
  }

  /** Looks for the table's name, with its length before it, in the committing frames. */
  private boolean wasCommitted(String table) {
    return committed.stream().anyMatch(frame -> frame.contains((char) table.length() + table));
  }

  private void serve(Peer peer) {
    openConnections.incrementAndGet();
    try {
      if (peer.request().target().equals(WRITE)) {
        serveWrites(peer);
      } else {
        serveQueries(peer);
      }
    } finally {
      openConnections.decrementAndGet();
    }
  }

  private void serveWrites(Peer peer) {
    for (long sequence = 0; ; sequence++) {
      byte[] frame = peer.receive();
      boolean rejected = rejectsWrites;
      byte[] text = (rejected ? "no such type" : "").getBytes(StandardCharsets.UTF_8);
      if (!rejected) {
        committed.add(new String(frame, StandardCharsets.ISO_8859_1));
      }
      ByteBuffer reply = ByteBuffer.allocate(11 + text.length).order(ByteOrder.LITTLE_ENDIAN);
      reply.put((byte) (rejected ? 0x03 : 0x00)).putLong(sequence).putShort((short) text.length);
      peer.send(reply.put(text).array());
    }
  }

  private void serveQueries(Peer peer) {
    queryPeer = peer;
    peer.send(ServerFrames.serverInfo(ServerRole.STANDALONE, 0, "node"));
    while (true) {
      ByteBuffer request = ByteBuffer.wrap(peer.receive()).order(ByteOrder.LITTLE_ENDIAN);
      long id = request.getLong(1);
      if (request.get(0) == 0x10) {
        peer.send(ServerFrames.longs(id, 0, 1));
      } else if (request.get(0) == 0x14 && obeysCancel) {
        peer.send(ServerFrames.cancelled(id));
      }
    }
  }
}
