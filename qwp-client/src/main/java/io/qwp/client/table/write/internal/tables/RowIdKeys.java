package io.qwp.client.table.write.internal.tables;

import static io.qwp.client.table.schema.internal.TableSchema.ROW_ID;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.NewTable;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;

/**
 * Keeps dedup keys over the row id in step with their table's columns. Other writers leave the id
 * NULL, so their rows would be merged if they differed only in a column that is not a key.
 */
final class RowIdKeys {
  private RowIdKeys() {}

  static void follow(Tables tables, WriteSpec<?> spec, TableSchema table) {
    List<String> keys = table.dedupKeys();
    // Rows that bring their ids may mean to replace each other by the time and the id alone.
    boolean areUsersKeys =
        !spec.shape().keyFields().isEmpty()
            || (spec.shape().indexOf(ROW_ID) >= 0 && keys.size() == 2);
    if (!spec.repeatsRows() || areUsersKeys || !Sql.containsName(keys, ROW_ID)) {
      return;
    }
    List<String> all = NewTable.rowIdKeys(table.columns(), table.timestamp().orElseThrow().name());
    if (all.size() > keys.size()) {
      tables.enableDedup(table.name(), all);
    }
  }
}
