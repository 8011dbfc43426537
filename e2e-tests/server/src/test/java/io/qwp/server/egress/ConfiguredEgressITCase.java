package io.qwp.server.egress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.server.settings.Role;
import io.qwp.server.support.Message;
import io.qwp.server.support.Reader;
import io.qwp.server.support.Result;
import io.qwp.server.support.TestServer;
import io.qwp.server.support.Writer;
import io.qwp.server.wire.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A read-only primary with a send buffer of 1,000 bytes and a dictionary of 50 entries. */
class ConfiguredEgressITCase {
  private static final TestServer SERVER =
      new TestServer(
          settings ->
              settings
                  .role(Role.PRIMARY)
                  .zone("eu-1")
                  .readOnly(true)
                  .sendBufferBytes(1000)
                  .maxDictionaryEntries(50));

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void serverInfoNamesRoleAndZone() throws IOException {
    try (Reader reader = SERVER.reader()) {
      assertThat(reader.serverInfo.get(12)).isEqualTo((byte) 0x18);
      assertThat(reader.serverInfo.get(13)).isEqualTo((byte) 1);
      assertThat(reader.serverInfo.getInt(22)).isEqualTo(0x03);
      assertThat(reader.serverInfo.array()).endsWith("\7\0questdb\0\0\4\0eu-1".getBytes(UTF_8));
    }
  }

  @Test
  void batchesAreCutToTheSendBufferAndAFullDictionaryIsReset() throws IOException {
    String table = TestServer.newTableName();
    SERVER.execute(
        """
        CREATE TABLE %s AS (SELECT ('a' || x)::symbol a, ('b' || x)::symbol b,
          CASE WHEN x %% 3 != 0 THEN 'c' || x END c FROM long_sequence(300))"""
            .formatted(table));
    try (Reader reader = SERVER.reader()) {
      Result result = reader.start(table, 0);
      while (result.end == null) {
        assertThat(reader.next(result)).isLessThanOrEqualTo(990);
      }
      assertThat(result.lines())
          .isEqualTo(
              IntStream.rangeClosed(1, 300)
                  .mapToObj(x -> "a" + x + ",b" + x + (x % 3 == 0 ? ",NULL" : ",c" + x))
                  .toList());
      assertThat(reader.query("SELECT 1").cacheResets).isEqualTo(1);
    }
  }

  @Test
  void rowThatCannotFitFailsAndLeavesNoSymbolBehind() throws IOException {
    try (Reader reader = SERVER.reader()) {
      assertThat(reader.query("SELECT 'a'::symbol, '" + "x".repeat(1000) + "' b").end)
          .startsWith("QUERY_ERROR 11 a single row exceeds");
      assertThat(reader.query("SELECT 'a'::symbol").lines()).containsExactly("a");
    }
  }

  @Test
  void readOnlyServerRefusesWritesOnBothRoutes() throws IOException {
    try (Reader reader = SERVER.reader();
        Writer writer = SERVER.writer()) {
      SERVER.execute("CREATE TABLE guarded (v LONG)");
      assertThat(reader.query("INSERT INTO guarded VALUES (1)").end).startsWith("QUERY_ERROR 8");
      writer.send(Message.COMMIT);
      writer.assertRejected(0, Status.SECURITY_ERROR);
    }
  }

  @Test
  void timeoutRunsDuringAPauseAndIsReportedAtTheNextCredit() throws IOException {
    try (TestServer server = new TestServer(s -> s.queryTimeout(Duration.ofMillis(200)));
        Reader reader = server.reader("X-QWP-Max-Batch-Rows: 1")) {
      Result result = startAndPause(reader);
      try (Reader clock = server.reader()) {
        assertThat(clock.query(Reader.NEVER_YIELDS).end)
            .startsWith("QUERY_ERROR 11 timeout, query aborted");
      }
      reader.assertSilent();
      reader.credit(1);
      assertThat(reader.finish(result).end).startsWith("QUERY_ERROR 11 timeout, query aborted");
    }
  }

  /** Retries until a query pauses before its timeout, which a cold or slow run may not. */
  private static Result startAndPause(Reader reader) {
    return await()
        .pollInSameThread()
        .until(
            () -> {
              Result result = reader.start("SELECT x FROM long_sequence(9)", 1);
              reader.next(result);
              reader.write(Reader.frame(Reader.PING, new byte[0]));
              if (reader.read().kind() != Reader.PONG) {
                reader.read();
                return new Result();
              }
              return result;
            },
            result -> result.batchRows.size() == 1);
  }
}
