package io.qwp.client.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.server.settings.Profile;
import io.qwp.testkit.QwpServer;
import io.qwp.testkit.ScriptedServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckCommandITCase {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @Test
  void aReleasedServerPassesAndIsLeftAsItWas() {
    QwpServer server = QwpServer.shared();

    int code = run(server.url());

    assertThat(lines("FAILS")).isEmpty();
    assertThat(code).isZero();
    assertThat(printed.toString(UTF_8)).containsPattern("^Server: .*QuestDB.* \\d+\\.\\d+");
    assertThat(server.query("SELECT * FROM tables() WHERE table_name ~ '_qwp_check_'")).isEmpty();
  }

  @Test
  void triesWhatAServerGrantsAndFailsForARowCapThatIsNotTheRealOne() {
    try (QwpServer server =
        QwpServer.start(
            s -> s.maxUncommittedRows(50).durableAcks(true).idleTimeout(Duration.ofSeconds(4)))) {
      server.execute("CREATE TABLE _qwp_commits (ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");

      assertThat(run(server.url() + "max_uncommitted_rows=100;")).isOne();

      assertThat(lines("FAILS")).singleElement().asString().contains("99 rows were committed");
      assertThat(lines("differs")).isEmpty();
      assertThat(String.join("\n", lines("holds")))
          .contains("local durable", "replicated ack", "idle timer", "_qwp_commits");
      assertThat(server.count("_qwp_commits")).isZero();
    }
  }

  @Test
  void triesRollbackAndFailsAUserWhoMayNotWrite() {
    try (QwpServer server =
        QwpServer.start(s -> s.profile(Profile.ROLLBACK).maxUncommittedRows(50))) {
      assertThat(run(server.url())).isZero();
      assertThat(lines("holds")).anyMatch(line -> line.contains("A rollback"));

      server.restart(s -> s.readOnly(true));
      assertThat(run(server.url())).isOne();
      assertThat(lines("FAILS")).anyMatch(line -> line.contains("Grants: CREATE TABLE"));
      assertThat(printed.toString(UTF_8)).doesNotContain("could not be removed");
    }
  }

  @Test
  void aServerThatCannotBeUsedIsNoVerdict() {
    try (ScriptedServer server = ScriptedServer.start().refuseWith(401)) {
      assertThat(run(server.url() + "token=hunter2;")).isEqualTo(2);
      assertThat(printed.toString(UTF_8)).contains("Cannot check").doesNotContain("hunter2");
    }
  }

  private int run(String url) {
    printed.reset();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    return CheckCommand.run(List.of(url), out, out);
  }

  private List<String> lines(String label) {
    return printed.toString(UTF_8).lines().filter(line -> line.strip().startsWith(label)).toList();
  }
}
