package io.qwp.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultProxyITCase {
  private final QwpServer server = QwpServer.shared();
  private final FaultProxy proxy = FaultProxy.to(server);
  private final String table = QwpServer.uniqueTable("proxy");
  private Client client;

  @BeforeEach
  void connect() throws IOException {
    client = new Client(proxy.port());
  }

  @AfterEach
  void close() throws IOException {
    client.close();
    proxy.close();
  }

  @Test
  void relaysAndRecordsFramesAndPassesHttp() throws IOException {
    proxy.delayReplies(Duration.ofMillis(1));
    client.sendRow(table, Client.DEFERRED);
    client.sendRow(table, Client.COMMITTING);
    assertThat(client.readOk()).isEqualTo(1);
    assertThat(proxy.frames()).extracting(ProxiedFrame::isCommit).containsExactly(false, true);
    HttpSql throughProxy = proxy::address;
    assertThat(throughProxy.count(table)).isEqualTo(2);
  }

  @Test
  void droppedReplyLeavesTheCommitStored() throws IOException {
    CompletableFuture<Void> dropped = proxy.dropNextCommitReply();
    client.sendRow(table, Client.DEFERRED);
    client.sendRow(table, Client.COMMITTING);
    dropped.join();
    assertThatThrownBy(client::readOk).isInstanceOf(SocketException.class);
    assertThat(server.count(table)).isEqualTo(2);
  }

  @Test
  void cutBeforeTheCommitStoresNothing() throws IOException {
    CompletableFuture<Void> cut = proxy.cutBefore(ProxiedFrame::isCommit);
    client.sendRow(table, Client.DEFERRED);
    await().until(() -> server.stats().uncommittedRows(table) == 1);
    client.sendRow(table, Client.COMMITTING);
    cut.join();
    assertThat(client.readToEnd()).isEmpty();
    await().until(() -> server.stats().uncommittedRows(table) == 0);
    assertThat(server.count(table)).isZero();
  }

  @Test
  void cutAfterTheCommitHidesItsReply() throws IOException {
    CompletableFuture<Void> cut = proxy.cutAfter(ProxiedFrame::isCommit);
    client.sendRow(table, Client.COMMITTING);
    cut.join();
    assertThat(client.readToEnd()).isEmpty();
    await().until(() -> server.count(table) == 1);
  }

  @Test
  void cutsWithinAReply() throws IOException {
    CompletableFuture<Void> cut = proxy.cutAfterReplyBytes(5);
    client.sendRow(table, Client.COMMITTING);
    cut.join();
    assertThat(client.readToEnd()).hasSize(5);
  }

  @Test
  void heldRepliesArriveLater() throws IOException {
    proxy.holdReplies(true);
    client.sendRow(table, Client.COMMITTING);
    await().until(() -> server.count(table) == 1);
    assertThat(client.unreadBytes()).isZero();
    proxy.heal();
    assertThat(client.readOk()).isZero();
  }

  @Test
  void stalledFramesArriveLaterAndSwallowedOnesNever() throws IOException {
    proxy.stall(true);
    client.sendRow(table, Client.COMMITTING);
    await().until(() -> proxy.frames().size() == 1);
    assertThat(server.tableExists(table)).isFalse();
    proxy.stall(false);
    assertThat(client.readOk()).isZero();

    proxy.swallow(true);
    client.sendRow(table, Client.COMMITTING);
    client.sendRow(table, Client.DEFERRED);
    await().until(() -> proxy.frames().size() == 3);
    proxy.swallow(false);
    client.sendRow(table, Client.COMMITTING);
    assertThat(client.readOk()).isEqualTo(server.count(table) - 1).isLessThan(3);
  }

  @Test
  void refusesNewConnectionsAndResetsOpenOnes() {
    proxy.refuse(true);
    assertThatThrownBy(() -> new Client(proxy.port())).isInstanceOf(IOException.class);
    assertThat(proxy.connections()).isEqualTo(2);
    await().until(() -> proxy.openConnections() == 1);
    proxy.reset();
    assertThatThrownBy(client::readOk).isInstanceOf(SocketException.class);
  }
}
