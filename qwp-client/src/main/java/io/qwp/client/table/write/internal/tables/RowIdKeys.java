package io.qwp.client.table.write.internal.tables;

import static io.qwp.client.table.schema.internal.TableSchema.ROW_ID;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.NewTable;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;

/**
 * Adds new columns to dedup keys that include the row id. Other writers leave the id NULL, so their
 * rows would be merged if they differed only in a column that is not a key.
 */
final class RowIdKeys {
  private RowIdKeys() {}

  static void follow(Tables tables, WriteSpec<?> spec, TableSchema table) {
    List<String> keys = table.dedupKeys();
    // A user who supplies the ids may intend rows to replace each other by time and id alone.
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
