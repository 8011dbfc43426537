package io.qwp.client.table.write.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.ColumnTypeList;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.testkit.QwpServer;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The engine has no {@code DEDUP SKIP KEYS}, so its answer to {@code SHOW CREATE} is scripted. */
class SkipKeysITCase {
  private record Ids() implements RowSerializer<Long> {
    @Override
    public List<Column> fields() {
      return ColumnTypeList.parse("id LONG, ts TIMESTAMP");
    }

    @Override
    public void serialize(Long id, RowWriter row) {
      row.putLong(0, id);
    }
  }

  @Test
  void aTableThatKeepsTheFirstRowTakesInsertsAndRefusesUpserts() {
    String table = QwpServer.uniqueTable("skip");
    QwpConfig config = QwpConfig.parse(QwpServer.shared().url());
    WriteSpec.Builder<Long> spec = WriteSpec.builder(config, new Ids()).table(table);
    TableResolver inserts = new TableResolver(spec.build());
    TableResolver upserts = new TableResolver(spec.primaryKey(List.of("id", "ts")).build());
    try (QwpQueryClient client = QwpQueryClient.fromConfig(config)) {
      upserts.resolve(new Tables(client), table);
      String ddl = "SELECT 'CREATE TABLE t (ts TIMESTAMP)\nDEDUP SKIP KEYS(id,ts);' ddl";
      Tables skipping =
          new Tables(
              (QwpQueryClient)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(),
                      new Class<?>[] {QwpQueryClient.class},
                      (proxy, method, args) ->
                          client.query(((String) args[0]).replaceAll("SHOW CREATE .*", ddl))));

      assertThat(inserts.resolve(skipping, table).name()).isEqualTo(table);
      assertThatThrownBy(() -> upserts.resolve(skipping, table))
          .hasMessageContaining("would discard every update");
    }
  }
}
