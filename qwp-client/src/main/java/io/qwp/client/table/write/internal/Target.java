package io.qwp.client.table.write.internal;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An existing table, and how a stream's fields go into it.
 *
 * @param columnOfField the column of each field that is written, by the field's position
 * @param timestamp the designated timestamp
 * @param timestampField the field that gives it, or -1 for the writer's clock
 * @param rowIdColumn the column for row ids, if the table has one
 */
public record Target(
    LoggedTable table,
    Map<Integer, Column> columnOfField,
    Column timestamp,
    int timestampField,
    @Nullable String rowIdColumn) {

  String name() {
    return table.definition().name();
  }

  /**
   * Whether a row that is written twice is stored twice, as it has no key but the id that the
   * writer gives it.
   */
  boolean stampsIdentity() {
    List<String> keys = table.definition().dedupKeys();
    return keys.isEmpty() || Sql.containsName(keys, TableSchema.ROW_ID);
  }
}
