package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.BadRow;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpansionITCase {
  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("expand");
  private final List<BadRow> badRows = new CopyOnWriteArrayList<>();

  private WriteSpec.Builder<Consumer<RowWriter>> spec() {
    return Fields.spec(server.url(), table, "id LONG, p VARCHAR")
        .expandColumns(List.of("P"))
        .exactlyOnce(false)
        .badRowHandler(badRows::add);
  }

  /** Each document is a row whose id is its position. Text is JSON. */
  private static void write(WriteSpec.Builder<Consumer<RowWriter>> spec, Object... documents) {
    try (BundleWriter<Consumer<RowWriter>> writer =
        new BundleWriter<>(spec.build(), WriteListener.NONE)) {
      for (int i = 0; i < documents.length; i++) {
        int id = i;
        writer.write(
            row -> {
              row.putLong(0, id);
              if (documents[id] instanceof String json && id % 2 == 0) {
                row.putString(1, json.replace('`', '"'));
              } else if (documents[id] instanceof String json) {
                byte[] utf8 = json.replace('`', '"').getBytes(StandardCharsets.UTF_8);
                row.putUtf8(1, utf8, 0, utf8.length);
              } else {
                row.putDocument(1, documents[id]);
              }
            });
      }
      writer.commit();
    }
  }

  private List<List<Object>> rows(String columns) {
    return server.rows(table, "SELECT " + columns + " FROM " + table + " ORDER BY id");
  }

  private List<Object> keyColumns() {
    return Stored.types(server, table).stream().filter(c -> ((String) c).startsWith("p_")).toList();
  }

  @Test
  void keysOfJsonBecomeColumnsAsTheyAppear() {
    write(
        spec().symbolColumns(List.of("p.site")).columnType("p_n", ColumnType.LONG),
        "{`temp`: 20, `site`: `a`, `n`: 1}",
        "{`TEMP`: 20.5, `geo`: {`lat`: 1.5}, `list`: [1.10, {`x`: null}], `n`: 2.0, `none`: null}",
        "{`ok`: true, `big`: 9007199254740993, `note`: `żółć 😀`}",
        "null");

    assertThat(badRows).isEmpty();
    assertThat(keyColumns())
        .containsExactly(
            "p_temp DOUBLE",
            "p_site SYMBOL",
            "p_n LONG",
            "p_geo_lat DOUBLE",
            "p_list VARCHAR",
            "p_ok BOOLEAN",
            "p_big LONG",
            "p_note VARCHAR");
    assertThat(rows("p_temp, p_site, p_n, p_geo_lat, p_list, p_ok, p_big, p_note"))
        .containsExactly(
            Arrays.asList(20.0, "a", 1L, null, null, false, null, null),
            Arrays.asList(20.5, null, 2L, 1.5, "[1.10,{\"x\":null}]", false, null, null),
            Arrays.asList(null, null, null, null, null, true, 9007199254740993L, "żółć 😀"),
            Arrays.asList(null, null, null, null, null, false, null, null));
  }

  @Test
  void theValuesOfAMapKeepTheirTypes() {
    write(
        spec(),
        Map.of("l", 1),
        Map.of("f", 1.5f),
        Map.of("d", new BigDecimal("0.1")),
        Map.of("t", Instant.parse("2024-01-01T00:00:00.123456789Z")),
        Map.of(7, new byte[] {1}));

    assertThat(keyColumns())
        .containsExactly(
            "p_l LONG", "p_f FLOAT", "p_d DECIMAL(38,18)", "p_t TIMESTAMP_NS", "p_7 BINARY");
    assertThat(rows("p_t").get(3)).containsExactly("2024-01-01T00:00:00.123456789Z");
  }

  @Test
  void whatCannotBeStoredIsABadRowThatAddsNoColumn() {
    Object[] cyclic = new Object[1];
    cyclic[0] = cyclic;
    Map<Object, String> reasons = new LinkedHashMap<>();
    reasons.put("{`leak`: 1, `v`: `text`}", "column 'p_v' (DOUBLE) cannot hold 'text': it is text");
    reasons.put("{`leak`: 1, `s`: 5}", "column 'p_s' (VARCHAR) cannot hold 5: it is a number");
    reasons.put("{`v`: true}", "it is a boolean");
    reasons.put("{`v`: [1]}", "it is a list");
    reasons.put("{`b`: null}", "lossy kind 'null-boolean'");
    reasons.put("{`v`: 9007199254740993}", "lossy kind 'rounding'");
    reasons.put("{`leak`: 1e999}", "lossy kind 'nan'");
    reasons.put("{`leak`: 1, `a-b`: 1}", "may not contain '-'");
    reasons.put("{`x\\` int); drop table t; --`: 1}", "may not contain '\"'");
    reasons.put("{``: 1}", "a key is empty");
    reasons.put("{`" + "k".repeat(200) + "`: 1}", "allows 127");
    reasons.put("{`v`: 1, `V`: 2}", "two keys go to the one column 'p_v'");
    reasons.put("{`a`: {`b`: 1}, `a_b`: 2}", "two keys go to the one column 'p_a_b'");
    reasons.put("{`leak`: 1", "not valid JSON");
    reasons.put("{`leak`: 1} {}", "a second value follows");
    reasons.put("", "the text is empty");
    reasons.put("[1]", "not an object");
    reasons.put("{`a`:".repeat(100_000), "nested more than 32 deep");
    reasons.put("{`a`:" + "[".repeat(100_000), "nested more than 32 deep");
    reasons.put("{`leak`: `" + "z".repeat(3 << 20) + "`}", "larger than");
    reasons.put(Map.of("c", cyclic), "nested more than 32 deep");
    List<Object> documents = new ArrayList<>(List.of("{`v`: 1, `s`: ``, `b`: true}"));
    documents.addAll(reasons.keySet());
    documents.add("{`v`: 2}");

    write(spec(), documents.toArray());

    assertThat(badRows)
        .zipSatisfy(reasons.values(), (row, reason) -> assertThat(row.reason()).contains(reason));
    assertThat(keyColumns()).containsExactly("p_v DOUBLE", "p_s VARCHAR", "p_b BOOLEAN");
    assertThat(rows("p_v")).containsExactly(List.of(1.0), List.of(2.0));
  }

  @Test
  void anyKeyThatQuestDbAllowsStaysAName() {
    List<String> keys =
        List.of("a b", " x ", "semi;colon", "#$&@!", "<[{=}]>", "|^", "Żółć", "İ", "😀", "select");

    write(spec(), keys.stream().map(key -> Map.of(key, 1)).toArray());

    assertThat(badRows).isEmpty();
    assertThat(keyColumns()).isEqualTo(keys.stream().map(key -> "p_" + key + " LONG").toList());
    assertThat(server.count(table)).isEqualTo(keys.size());
  }

  @Test
  void aKeyCannotTakeTheColumnOfAnotherField() {
    write(
        Fields.spec(server.url(), table, "id LONG, p VARCHAR, p_own LONG")
            .expandColumns(List.of("p"))
            .badRowHandler(badRows::add),
        "{`own`: 1}");

    assertThat(badRows).singleElement().asString().contains("'p_own', which is already in use");
  }

  @Test
  void aKeyPastTheLimitIsABadRow() {
    write(
        spec().maxColumns(4),
        "{`a`: 1}",
        "{`b`: 1, `c`: 1}",
        "{`b`: 2}",
        "{`c`: 3}",
        "{`a`: 4, `b`: 4}");

    assertThat(keyColumns()).containsExactly("p_a DOUBLE", "p_b DOUBLE");
    assertThat(rows("id")).containsExactly(List.of(0L), List.of(2L), List.of(4L));
    assertThat(badRows)
        .hasSize(2)
        .allMatch(row -> row.reason().contains("more than the 4 columns"));
  }

  @Test
  void aKeyCanGiveTheDesignatedTimestamp() {
    write(
        spec().timestampColumn("p.meta.ts").timestampUnit(EpochUnit.MILLISECONDS),
        "{`meta`: {`ts`: 1700000000123}}",
        "{`v`: 1}");

    assertThat(rows("p_meta_ts")).containsExactly(List.of("2023-11-14T22:13:20.123000000Z"));
    assertThat(badRows).singleElement().asString().contains("'null-timestamp'");
  }

  @Test
  void writersThatRaceToAddAColumnAgreeOnItsType() {
    int writers = 4;
    int keys = 12;
    write(spec(), "{}");
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      IntStream.range(0, writers)
          .mapToObj(
              writer ->
                  CompletableFuture.runAsync(
                      () ->
                          write(
                              spec(),
                              IntStream.range(0, keys)
                                  .mapToObj(key -> Map.of("k" + key, writer % 2 == 0 ? 1 : "one"))
                                  .toArray()),
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }

    assertThat(keyColumns()).hasSize(keys);
    assertThat(server.count(table)).isEqualTo(1 + keys * writers / 2);
    assertThat(badRows).hasSize(keys * writers / 2);
  }

  @Test
  void onlyDocumentsWithDistinctNamesExpand() {
    assertThatThrownBy(() -> spec().expandColumns(List.of("id")).build())
        .hasMessageContaining("Column 'id' is a LONG");
    assertThatThrownBy(
            () ->
                Fields.spec(server.url(), table, "a VARCHAR, a_b VARCHAR")
                    .expandColumns(List.of("a", "a_b"))
                    .build())
        .hasMessageContaining("could give the same columns");
  }
}
