package io.qwp.client.table.write.internal.tables;

import io.qwp.client.egress.QueryException;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.util.List;

/** Adds the columns that keys of expanded fields need, while other writers do the same. */
public final class ColumnAdder {
  private static final Duration APPLY_TIMEOUT = Duration.ofSeconds(30);

  private ColumnAdder() {}

  /**
   * Adds all the columns that the table lacks, or none if they would take it past the limit. Where
   * another writer was first, its type stays.
   *
   * @return the table's columns
   */
  public static List<Column> add(
      Tables tables, WriteSpec<?> spec, String name, List<Column> wanted) {
    TableSchema table = tables.require(name);
    while (true) {
      List<Column> missing = missingFrom(table, wanted);
      if (missing.isEmpty() || table.columns().size() + missing.size() > spec.maxColumns()) {
        return table.columns();
      }
      try {
        return tables.addColumns(name, missing, spec.layout()).columns();
      } catch (QueryException e) {
        if (e.reason() != QueryException.Reason.REJECTED) {
          throw e;
        }
        // IF NOT EXISTS is refused if the column exists with another type.
        tables.awaitApplied(name, APPLY_TIMEOUT);
        table = tables.require(name);
        if (missingFrom(table, wanted).size() == missing.size()) {
          throw e;
        }
      }
    }
  }

  private static List<Column> missingFrom(TableSchema table, List<Column> wanted) {
    return wanted.stream().filter(column -> table.column(column.name()).isEmpty()).toList();
  }
}
