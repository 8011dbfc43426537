package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.egress.internal.ServerParameters;
import io.qwp.client.error.ConnectFailedException;
import io.qwp.client.ingress.IngressConnection;
import io.qwp.client.transport.ConnectHooks;
import io.qwp.client.transport.Connector;
import io.qwp.server.settings.Profile;
import io.qwp.testkit.QwpServer;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The client on each kind of server that users have. */
class ReleasedServersITCase {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final String table = QwpServer.uniqueTable("released");

  @Test
  void sqlGivesTheRowCapAndTheIdleTimeoutThatTheServerApplies() {
    try (QwpServer server =
        QwpServer.start(s -> s.maxUncommittedRows(1200).idleTimeout(Duration.ofMillis(1500)))) {
      try (QwpQueryClient queries = QwpQueryClient.fromConfig(server.url())) {
        assertThat(ServerParameters.read(queries::query))
            .isEqualTo(
                new ServerParameters(OptionalLong.of(1200), Optional.of(Duration.ofMillis(1500))));
      }
      QwpConfig config = QwpConfig.parse(server.url());
      try (IngressConnection silent =
          IngressConnection.open(Connector.forIngress(config, ConnectHooks.none()), config)) {
        assertThat(silent.knowsRowCap()).isFalse();
        assertThat(silent.supportsRollback()).isFalse();
        silent.learnRowCap(1200);
        assertThat(silent.maxUncommittedRows()).isEqualTo(1200);

        await().atMost(PATIENCE).until(() -> !silent.isOpen());
      }
    }
  }

  @Test
  void answersThatAnotherSessionGarbledAreNotBelieved() {
    String row = "SELECT '%s' property_path, '%s' value";
    String idle = row.formatted("http.net.connection.timeout", "5m");
    String withCap = idle + " UNION ALL " + row.formatted("qwp.max.uncommitted.rows", "%s");
    Iterator<String> answers =
        List.of(
                idle,
                withCap.formatted(2),
                withCap.formatted(500),
                withCap.formatted(500),
                withCap.formatted(500))
            .iterator();
    try (QwpQueryClient client = QwpQueryClient.fromConfig(QwpServer.shared().url())) {
      assertThat(ServerParameters.read(ignored -> client.query(answers.next())).rowCap())
          .hasValue(500);
    }
  }

  @Test
  void anAdaptiveServerGrantsLocalAcknowledgementsOnly() {
    QwpServer server = QwpServer.shared(Profile.ADAPTIVE);
    try (QwpSender sender = QwpSender.fromConfig(server.url() + "request_durable_ack=local;")) {
      sender.table(table).longColumn("id", 1).atNow();
      sender.waitForAcknowledged(sender.flushAndGetSequence(), PATIENCE);
    }

    assertThat(server.count(table)).isOne();
    assertRefused(server, "replicated");
    assertRefused(server, "local,replicated");
  }

  @Test
  void replicatedWaitsForTheUploadWhateverIsOnTheLocalDisk() {
    try (QwpServer server =
        QwpServer.start(s -> s.profile(Profile.ENTERPRISE).uploadWindow(Duration.ofHours(1)))) {
      assertRefused(server, "local");
      assertWaitsForTheUpload(server, "replicated");
      server.restart(s -> s.durableAcks(true));
      assertWaitsForTheUpload(server, "Local, Replicated");
    }
  }

  private void assertWaitsForTheUpload(QwpServer server, String tiers) {
    try (QwpSender sender =
        QwpSender.fromConfig(
            server.url()
                + "durable_ack_keepalive_interval_millis=5;request_durable_ack="
                + tiers)) {
      sender.table(table).longColumn("id", 1).atNow();
      long sequence = sender.flushAndGetSequence();
      await().atMost(PATIENCE).until(() -> server.stats().pings() > 5);
      assertThat(sender.acknowledgedSequence()).isLessThan(sequence);

      server.upload();
      sender.waitForAcknowledged(sequence, PATIENCE);
    }
  }

  private static void assertRefused(QwpServer server, String tiers) {
    assertThatExceptionOfType(ConnectFailedException.class)
        .isThrownBy(() -> QwpSender.fromConfig(server.url() + "request_durable_ack=" + tiers))
        .withMessageContaining("does not grant " + tiers + " durable");
  }
}
