package io.qwp.client.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpConfigException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QwpConfigTest {
  @Test
  void oneStringConfiguresEveryPartWithTypedValues() {
    QwpConfig config = ws("auto_flush_rows=5;compression=ZSTD;sender_pool_max=9;failover=false");

    assertThat(config.get(Keys.AUTO_FLUSH_ROWS)).isEqualTo(5);
    assertThat(config.get(Keys.COMPRESSION)).isEqualTo(Compression.ZSTD);
    assertThat(config.get(Keys.SENDER_POOL_MAX)).isEqualTo(9);
    assertThat(config.get(Keys.FAILOVER)).isFalse();
    assertThat(config.isSet(Keys.FAILOVER)).isTrue();
    assertThat(config.isSet(Keys.TARGET)).isFalse();
    assertThat(config.find(Keys.ZONE)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          connect_timeout=7                            | auth_timeout_ms            | 7
          connect_timeout=7                            | close_handshake_timeout_ms | 7
          connect_timeout=7;auth_timeout_ms=9          | auth_timeout_ms            | 9
          auto_flush=off                               | auto_flush_rows            | 0
          auto_flush=off                               | transaction                | strict
          auto_flush_rows=off;auto_flush_interval=off  | transaction                | strict
          auto_flush=off;transaction=on                | transaction                | on
          auto_flush_rows=off                          | transaction                | off
          auto_flush_rows=0;auto_flush_interval=0;auto_flush_bytes=1k | transaction | off
          reconnect_max_backoff_millis=10              | initial_connect_retry      | sync
          reconnect_max_backoff_millis=10              | reconnect_initial_backoff_millis | 10
          reconnect_max_attempts=2;initial_connect_retry=false | initial_connect_retry | off
          lazy_connect=on                              | initial_connect_retry      | async
          lazy_connect=on                              | query_pool_min             | 0
          sender_pool_min=8                            | sender_pool_max            | 8
          sf_dir=d                                     | sf_max_total_bytes         | 10737418240
          flush_wait=durable                           | request_durable_ack | replicated
          user=u;pass=p;service_account=a              | session_login              | on
          reconnect_max_duration_millis=9223372036854775807 | reconnect_max_duration_millis | 9223372036854775807
          """)
  void defaultsFollowOtherKeys(String settings, String key, String expected) {
    assertThat(ValueType.format(ws(settings).get(KeyLookup.require(key)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          username=u                                | username needs password
          password=p                                | password needs username
          user=u;pass=p;token=t                     | not both
          tls_verify=on                             | start the string with wss::
          tls_roots=ca.pem                          | start the string with wss::
          auto_flush=off;auto_flush_rows=1          | auto_flush=off contradicts
          auto_flush=off;auto_flush_bytes=1k        | auto_flush=off contradicts
          auto_flush=off;transaction=off            | transaction=off needs an auto-flush trigger
          flush_wait=durable;request_durable_ack=off | contradicts
          sf_durability=append                      | sf_durability needs sf_dir
          sf_dir=d;sf_sync_interval_millis=1        | needs sf_durability=periodic
          sf_dir=d;sf_max_total_bytes=4m            | one segment, which is 4194336 bytes
          compression_level=3                       | needs compression=zstd
          query_pool_min=3;query_pool_max=2         | query_pool_min (3) is above query_pool_max (2)
          lazy_connect=on;initial_connect_retry=off | means initial_connect_retry=async
          lazy_connect=on;query_pool_min=1          | means query_pool_min=0
          """)
  void contradictionsAreRefused(String settings, String message) {
    assertThatThrownBy(() -> ws(settings))
        .isInstanceOf(QwpConfigException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "token=t",
        "tls_verify=on",
        "transaction=on",
        "request_durable_ack=on",
        "reconnect=on",
        "compression=zstd",
        "sf_dir=d"
      })
  void udpRefusesWhatNeedsAConnection(String setting) {
    assertThatThrownBy(() -> QwpConfig.parse("udp::addr=db;" + setting))
        .hasMessageContaining("not supported with udp::");
  }

  @Test
  void udpTakesOneAddressAndTheFlushTriggers() {
    QwpConfig config = QwpConfig.parse("udp::addr=db;auto_flush=off;max_datagram_size=900");

    assertThat(config.get(Keys.TRANSACTION)).isEqualTo(TransactionMode.OFF);
    assertThat(config.get(Keys.MAX_DATAGRAM_SIZE)).isEqualTo(900);
    assertThatThrownBy(() -> config.with(Keys.ADDR, "a,b")).hasMessageContaining("exactly one");
    assertThatThrownBy(() -> config.with(Keys.ADDR, "[::1]")).hasMessageContaining("IPv4");
  }

  @Test
  void errorPolicyKeysAreAcceptedAndChangeNothing() {
    QwpConfig plain = ws("");
    QwpConfig withPolicies =
        ws(
            "on_server_error=terminal;on_schema_error=retriable;on_parse_error=retriable;"
                + "on_security_error=auto;on_write_error=terminal;on_internal_error=terminal");

    assertThat(Keys.all())
        .filteredOn(key -> !key.name().startsWith("on_"))
        .allSatisfy(key -> assertThat(withPolicies.find(key)).isEqualTo(plain.find(key)));
  }

  @Test
  void anOverrideWinsAndLeavesTheOriginalAlone() {
    QwpConfig original = QwpConfig.parse("wss::addr=db;auto_flush_rows=5");
    QwpConfig changed =
        original
            .with(Keys.AUTO_FLUSH_ROWS, 6)
            .with(Keys.TLS_VERIFY, false)
            .with(Map.of("User", "u", "password", "a;b"));

    assertThat(changed.get(Keys.AUTO_FLUSH_ROWS)).isEqualTo(6);
    assertThat(changed.get(Keys.TLS_VERIFY)).isFalse();
    assertThat(changed.get(Keys.PASSWORD)).isEqualTo("a;b");
    assertThat(original.get(Keys.AUTO_FLUSH_ROWS)).isEqualTo(5);
    assertThat(changed.toBuilder().unset(Keys.AUTO_FLUSH_ROWS).build().get(Keys.AUTO_FLUSH_ROWS))
        .isEqualTo(1000);
  }

  @Test
  void theStringIsCheckedBeforeAnyOverrideAndOverridesAreCheckedToo() {
    assertThatThrownBy(() -> QwpConfig.builder("ws::addr=db;auto_flush_rows=x"))
        .hasMessageContaining("auto_flush_rows must be");
    assertThatThrownBy(() -> ws("").with(Keys.ACK_TIMEOUT_MS, 1L << 31))
        .hasMessageContaining("to 2147483647");
    assertThatThrownBy(() -> ws("").with(Keys.MULTICAST_TTL, 1))
        .hasMessageContaining("only to udp");
    assertThatThrownBy(() -> ws("").with(Keys.CLIENT_ID, "a\r\nCookie: b"))
        .hasMessageContaining("control character");
  }

  @Test
  void aBuilderMayCompleteAPairThatTheStringBegan() {
    QwpConfig config = QwpConfig.builder("ws::addr=db;username=u").set(Keys.PASSWORD, "p").build();

    assertThat(config).isEqualTo(ws("password=p;username=u"));
  }

  @Test
  void survivesSerialization() throws Exception {
    QwpConfig config = ws("token=t;zone=a");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(config);
    }

    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(config)
        .hasSameHashCodeAs(config);
  }

  private static QwpConfig ws(String settings) {
    return QwpConfig.parse("ws::addr=db;" + settings);
  }
}
