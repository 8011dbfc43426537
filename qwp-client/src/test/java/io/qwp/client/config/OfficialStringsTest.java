package io.qwp.client.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.ModelServer;
import io.qwp.client.QwpSender;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connect strings that QuestDB's Java client accepts have the same meaning here. */
class OfficialStringsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "addr=db;auto_flush_rows=5;auto_flush_rows=7; | addr=db;auto_flush_rows=7;",
        "addr=db;user=a;username=b;pass=c;            | addr=db;username=b;password=c;",
        "addr=db;sf_max_bytes=1m;                     | addr=db;sf_max_segment_bytes=1m;",
        "addr=db;sf_dir=d;catchup_cap_gap_min_escalation_window_millis=1; | addr=db;sf_dir=d;catch_up_cap_gap_min_escalation_window_millis=1;",
        "addr=::1,fe80::1:2;                          | addr=[::1]:9000,[fe80::1:2]:9000;"
      })
  void meansTheSameAs(String official, String ours) {
    assertThat(QwpConfig.parse("ws::" + official))
        .hasToString(QwpConfig.parse("ws::" + ours).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drain_orphans=on;",
        "sf_dir=DIR;drain_orphans=on;max_background_drainers=0;",
        "reconnect_initial_backoff_millis=500;reconnect_max_backoff_millis=100;",
        "target=replica;on_write_error=terminal;auto_flush_bytes=0;transaction=On;"
      })
  void aSenderDeliversWith(String keys, @TempDir Path directory) {
    try (ModelServer server = new ModelServer()) {
      String url = server.scripted().url() + keys.replace("DIR", directory.toString());
      try (QwpSender sender = QwpSender.fromConfig(url)) {
        sender.table("t").longColumn("id", 1).atNow();
      }
      assertThat(server.ids()).containsExactly(1L);
    }
  }
}
