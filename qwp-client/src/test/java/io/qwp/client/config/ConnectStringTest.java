package io.qwp.client.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectStringTest {
  private static final String SECRET = "hunter2";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ws::addr=db:9000;transaction=strict;",
        "ws::addr=db;transaction=strict",
        "  WS :: ADDR = DB:9000 ; Transaction = STRICT ; ",
        "\uFEFFws::addr=db:9000;\r\n  transaction=strict;\r\n",
        "ws://db:9000;transaction=strict",
        "WS://db:9000/;transaction=strict;",
        "ws::addr=ws://db:9000/write/v4;transaction=strict;"
      })
  void spellingsOfOneStringMeanTheSame(String text) {
    QwpConfig config = QwpConfig.parse(text);

    assertThat(config.scheme()).isEqualTo(Scheme.WS);
    assertThat(config.endpoints()).containsExactly(new Endpoint("db", 9000, "", ""));
    assertThat(config.get(Keys.TRANSACTION)).isEqualTo(TransactionMode.STRICT);
  }

  @Test
  void addressesAccumulateOverCommasAndRepeats() {
    QwpConfig config = QwpConfig.parse("wss::addr=a, b:1;zone=z;addr=[::1],[fe80::2]:2;");

    assertThat(config.endpoints())
        .extracting(Endpoint::authority)
        .containsExactly("a:9000", "b:1", "[::1]:9000", "[fe80::2]:2");
  }

  @ParameterizedTest
  @CsvSource({
    "udp::addr=db,                       db, 9007, '',   ''",
    "ws://db,                            db, 80,   '',   ''",
    "wss://db/qdb/,                      db, 443,  /qdb, ''",
    "wss://db:1/a/b/read/v1?tenant=x%20, db, 1,    /a/b, tenant=x%20",
    "ws::addr=db/qdb/write/v4/,          db, 9000, /qdb, ''"
  })
  void anEndpointMayBeAUrl(String text, String host, int port, String basePath, String query) {
    assertThat(QwpConfig.parse(text).endpoints())
        .containsExactly(new Endpoint(host, port, basePath, query));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"a;;b;|a;b", "a;;;|a;", "a=b;|a=b", "' a b ;'|' a b '", "pässword|pässword"})
  void aPasswordIsKeptExactly(String typed, String expected) {
    assertThat(QwpConfig.parse("ws::addr=db;user=u;pass=" + typed).get(Keys.PASSWORD))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "512,512",
    "512b,512",
    "4k,4096",
    "4MB,4194304",
    "1 MiB,1048576",
    "2g,2147483648",
    "1T,1099511627776"
  })
  void sizesTakeASuffix(String typed, long bytes) {
    assertThat(
            QwpConfig.parse("ws::addr=db;sf_max_total_bytes=" + typed).get(Keys.SF_MAX_TOTAL_BYTES))
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                                       | starts with ws::
          localhost:9000                           | starts with ws::
          ws:addr=db                               | starts with ws::
          ftp::addr=db                             | unknown scheme
          http::addr=db:9000;                      | for QWP write ws::addr=
          https://db:9000                          | for QWP write wss::addr=
          tcp::addr=db:9009;                       | with QuestDB's HTTP port
          jdbc:postgresql://db:8812/qdb            | PostgreSQL protocol
          ws::                                     | addr is missing
          ws::db:9000                              | setting 1 has no '='
          ws::addr=                                | addr has no value
          ws::addr=db;zone= ;                      | zone has no value
          ws::addr=a,,b                            | empty entry
          ws::addr=a,A:9000                        | a:9000 twice
          ws::addr=db:0                            | from 1 to 65535
          ws::addr=db:65536                        | from 1 to 65535
          ws::addr=db:9000;;                       | one ';' after the last
          ws::addr=db:9000:1                             | addr must be
          wss::addr=a,ws://b                       | must start with wss://
          ws://db/a b                              | percent-encoding
          ws://db:9000?zone=a                      | zone is a setting
          ws::addr=db;colour=red                   | unknown configuration key: colour
          ws::addr=db;auto_flush_row=1             | auto_flush_row (did you mean auto_flush_rows?)
          ws::addr=db;connect_timeout_ms=1         | did you mean connect_timeout?
          ws::addr=db;token=t;zonee=a              | did you mean zone?
          ws::addr=db;retry_timeout=1              | unknown configuration key: retry_timeout (it belongs to the ILP
          ws::addr=db;multicast_ttl=1              | unknown configuration key: multicast_ttl (it applies only to udp::)
          ws::addr=db;connect_timeout=5s           | whole milliseconds with no unit
          ws::addr=db;connect_timeout=2147483648   | from 1 to 2147483647
          ws::addr=db;reconnect_max_backoff_millis=0 | from 1 to
          ws::addr=db;failover_backoff_initial_ms=0  | from 1 to
          ws::addr=db;sf_max_total_bytes=1.5g      | a size in bytes
          ws::addr=db;sf_max_total_bytes=16777217t | a size in bytes
          ws::addr=db;target=master                | one of any, primary, replica, but is 'master'
          ws::addr=db;failover=on,zone=a           | end each setting with one ';'
          ws::addr=db;sender_id=../up              | letters, digits
          wss::addr=db;tls_verify=off              | on or unsafe_off
          """)
  void aMistakeIsNamed(String text, String message) {
    assertThatThrownBy(() -> QwpConfig.parse(text))
        .isInstanceOf(QwpConfigException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ws://admin:hunter2@db:9000",
        "ws://admin:1/hunter2@db:9000",
        "ws::addr=admin:hunter2",
        "ws://db:9000?password=hunter2",
        "ws::addr=db password=hunter2",
        "ws::addr=db;username=u,password=hunter2",
        "ws::addr=db;zone=a token=hunter2",
        "ws::addr=db;username=u:hunter2",
        "ws::addr=db;username=u;password=a;hunter2",
        "ws::addr=db;username=u;password=a;hunter2=b",
        "ws::addr=db;password:hunter2=",
        "ws::addr=db;pasword=hunter2",
        "ws::addr=db;token=Bearer hunter2",
        "ws::addr=db;token=hunter2\nzone=a",
        "http::addr=db;token=hunter2",
        "jdbc:postgresql://db/qdb?password=hunter2",
        "hunter2"
      })
  void aMalformedStringDoesNotRevealItsSecret(String text) {
    assertThatThrownBy(() -> QwpConfig.parse(text))
        .isInstanceOf(QwpConfigException.class)
        .hasMessageNotContaining(SECRET)
        .hasNoCause();
  }

  @Test
  void toStringHidesSecretsAndUrlParameters() {
    QwpConfig config =
        QwpConfig.parse(
            "wss://db/q?key=hunter2;user=u;pass=hunter2;tls_roots=r;tls_roots_password=hunter2");

    assertThat(config)
        .hasToString(
            "wss::addr=db:443/q;username=u;password=***;tls_roots=r;tls_roots_password=***;");
    assertThat(QwpConfig.parse("ws::addr=db;token=hunter2"))
        .hasToString("ws::addr=db:9000;token=***;");
  }

  @Test
  void anEnormousStringIsRefused() {
    assertThatThrownBy(() -> QwpConfig.parse("ws::addr=" + "a".repeat(1 << 20)))
        .hasMessageContaining("longer than");
  }
}
