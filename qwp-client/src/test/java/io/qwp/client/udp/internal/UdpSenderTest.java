package io.qwp.client.udp.internal;

import static java.time.temporal.ChronoUnit.MICROS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpSender;
import io.qwp.client.RowSchema;
import io.qwp.client.TableWriter;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.IngressMessage;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.error.QwpConfigException;
import io.qwp.client.error.RowException;
import io.qwp.client.error.SizeLimitException;
import io.qwp.client.ingress.ErrorEvent;
import io.qwp.client.transport.ConnectHooks;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UdpSenderTest {
  private static final int GORILLA = 0x04;

  private DatagramSocket receiver;
  private String url;

  @BeforeEach
  void listen() throws IOException {
    receiver = new DatagramSocket(new InetSocketAddress("127.0.0.1", 0));
    receiver.setSoTimeout(60_000);
    url = "udp::addr=127.0.0.1:" + receiver.getLocalPort() + ";auto_flush_interval=off;";
  }

  @AfterEach
  void stopListening() {
    receiver.close();
  }

  @ParameterizedTest
  @CsvSource({"'', 1400", "auto_flush_bytes=off;, 1400", "max_datagram_size=200;, 200"})
  void eachDatagramStandsAloneWithinTheLimit(String keys, int limit) throws IOException {
    List<String> written = new ArrayList<>();
    try (QwpSender sender = QwpSender.fromConfig(url + keys)) {
      for (int i = 0; i < 200; i++) {
        String table = i % 3 == 0 ? "a" : "b";
        sender.table(table).symbol("s", "s" + i % 7).longColumn("n", i).at(i * 1000L, MICROS);
        written.add(table + " s" + i % 7 + " " + i + " " + i * 1000L);
      }
    }

    List<String> received = new ArrayList<>();
    while (received.size() < written.size()) {
      TableBlock block = receive(limit);
      List<ColumnView> columns = block.columns();
      for (int row = 0; row < block.rowCount(); row++) {
        received.add(
            "%s %s %s %s"
                .formatted(
                    block.name(),
                    columns.get(0).getString(row),
                    columns.get(1).getLong(row),
                    columns.get(2).getLong(row)));
      }
    }
    assertThat(received).containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void triggersFlushAndMoveBothWatermarks() throws IOException {
    try (QwpSender sender = QwpSender.fromConfig(url + "auto_flush_rows=2;")) {
      IntStream.range(0, 3).forEach(i -> sender.table("t").longColumn("n", i).atNow());

      assertThat(receive(1400).rowCount()).isEqualTo(2);
      assertThat(sender.flushAndGetSequence()).isEqualTo(1);
      assertThat(sender.flushAndGetSequence()).isEqualTo(-1);
      assertThat(sender.publishedSequence()).isEqualTo(1);
      assertThat(sender.acknowledgedSequence()).isEqualTo(1);
      sender.waitForAcknowledged(1, Duration.ZERO);
      assertThatThrownBy(() -> sender.waitForAcknowledged(2, Duration.ZERO))
          .hasMessage("datagram 2 has not been sent; the last is 1");
    }
  }

  @Test
  void aRowThatCannotFitIsRefusedAndEarlierRowsStay() throws IOException {
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      sender.table("t").stringColumn("v", "small").atNow();

      assertThatThrownBy(() -> sender.table("t").symbol("s", "x".repeat(1400)).atNow())
          .isInstanceOf(SizeLimitException.class)
          .hasMessageContaining("max_datagram_size");
    }

    TableBlock block = receive(1400);
    assertThat(block.rowCount()).isEqualTo(1);
    assertThat(block.columns()).map(ColumnView::name).containsExactly("v");
  }

  @Test
  void atNowNeedsAKnownColumnButAtDoesNot() throws IOException {
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      TableWriter<Optional<String>> writer =
          sender.writer(
              "t", RowSchema.<Optional<String>>builder().symbol("s", s -> s.orElse(null)).build());

      assertThatThrownBy(() -> sender.table("t").symbol("s", null).atNow())
          .isInstanceOf(RowException.class)
          .hasMessageContaining("no columns were provided");
      assertThatThrownBy(() -> writer.write(Optional.empty()))
          .hasMessageContaining("no columns were provided");

      writer.write(Optional.of("known"));
      writer.write(Optional.empty());
      sender.table("u").at(1, MICROS);
    }

    assertThat(receive(1400).rowCount()).isEqualTo(2);
    assertThat(receive(1400).name()).isEqualTo("u");
  }

  @Test
  void aSocketErrorIsReportedAndNotRetried() throws IOException {
    // A connected socket keeps its port, but turns every other sender away.
    receiver.connect(receiver.getLocalSocketAddress());
    List<ErrorEvent> errors = new CopyOnWriteArrayList<>();
    try (QwpSender sender = QwpSender.builder(url).onError(errors::add).build()) {
      long sent = -1;
      for (long sequence = 0; sequence >= 0; sequence = sender.flushAndGetSequence()) {
        assertThat(sequence).isLessThan(10_000);
        sent = sender.publishedSequence();
        sender.table("t").longColumn("n", 1).atNow();
      }

      assertThat(sender.publishedSequence()).isEqualTo(sent);
      assertThat(sender.acknowledgedSequence()).isEqualTo(sent);
      await().atMost(Duration.ofMinutes(1)).until(() -> !errors.isEmpty());
      assertThat(errors.get(0).category()).isEqualTo(ErrorEvent.Category.DATA_LOSS);
      assertThat(errors.get(0).error())
          .hasMessageContaining("qwp.udp.enabled")
          .hasCauseInstanceOf(PortUnreachableException.class);
      assertThat(sender.metrics().pendingRows()).isZero();
    }
  }

  @Test
  void theSocketCanBeBoundByTheFirstFlush() throws IOException {
    try (QwpSender sender = QwpSender.builder(url).buildUnconnected()) {
      sender.table("dropped").longColumn("n", 1).atNow();
      sender.reset();
      sender.table("t").longColumn("n", 1).atNow();
      assertThat(sender.metrics().delivery().connected()).isFalse();

      sender.flush();

      assertThat(sender.metrics().delivery().connected()).isTrue();
      assertThat(receive(1400).name()).isEqualTo("t");
    }
  }

  @Test
  void anInterruptedThreadStillFlushesOnClose() throws IOException {
    try (QwpSender sender = QwpSender.fromConfig(url)) {
      sender.table("t").longColumn("n", 1).atNow();
      Thread.currentThread().interrupt();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(receive(1400).name()).isEqualTo("t");
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "multicast_ttl=5;, 5"})
  void multicastStaysOnTheHostUnlessAskedOtherwise(String keys, int ttl) throws IOException {
    try (DatagramSocket socket = new DatagramTarget(QwpConfig.parse(url + keys)).open()) {
      assertThat(socket.getOption(StandardSocketOptions.IP_MULTICAST_TTL)).isEqualTo(ttl);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "addr=127.0.0.1:1",
        "token=t",
        "tls_verify=unsafe_off",
        "transaction=on",
        "request_durable_ack=on",
        "reconnect_max_duration_millis=1",
        "compression=zstd",
        "sf_dir=journal",
        "max_datagram_size=65508"
      })
  void refusesSettingsThatDatagramsCannotHonour(String setting) {
    assertThatThrownBy(() -> QwpSender.fromConfig(url + setting))
        .isInstanceOf(QwpConfigException.class);
  }

  @Test
  void refusesCredentialsFromTheBuilderAndRollback() {
    ConnectHooks hooks = ConnectHooks.none().withAuthorization(() -> "Bearer t");
    assertThatThrownBy(() -> QwpSender.builder(url).hooks(hooks).build())
        .isInstanceOf(QwpConfigException.class);

    try (QwpSender sender = QwpSender.fromConfig(url)) {
      assertThatIllegalStateException().isThrownBy(sender::rollback);
    }
  }

  /** Decodes the next datagram with no knowledge of earlier ones. */
  private TableBlock receive(int limit) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[1 << 16], 1 << 16);
    receiver.receive(packet);
    IngressMessage message = new IngressDecoder().decode(packet.getData(), 0, packet.getLength());
    assertThat(packet.getLength()).isLessThanOrEqualTo(limit);
    assertThat(message.flags()).isEqualTo(GORILLA);
    assertThat(message.tables()).hasSize(1);
    return message.tables().get(0);
  }
}
