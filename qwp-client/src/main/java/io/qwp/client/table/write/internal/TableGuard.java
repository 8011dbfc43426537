package io.qwp.client.table.write.internal;

import static io.qwp.client.table.schema.TableSchema.ROW_ID;

import io.qwp.client.codec.Names;
import io.qwp.client.table.schema.Ddl;
import io.qwp.client.table.schema.Sql;
import io.qwp.client.table.schema.TableDefinition;
import io.qwp.client.table.schema.TableSchema;
import io.qwp.client.table.schema.Tables;
import io.qwp.client.table.schema.WalStatus;
import io.qwp.client.table.write.WriteListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks before a commit that a table still makes it safe to repeat. */
final class TableGuard {
  private static final Logger LOG = LoggerFactory.getLogger(TableGuard.class);

  /** The present ids of tables that were replaced. Writers go on logging the old ones. */
  private final Map<String, Integer> replacedIds = new HashMap<>();

  /**
   * Creates a table again if it was dropped, and throws if one lost its keys or is suspended.
   *
   * @param onReplaced runs if rows sent so far may have gone to a table that no longer has the name
   */
  void check(Tables tables, List<LoggedTable> logged, WriteListener listener, Runnable onReplaced) {
    List<String> names = logged.stream().map(table -> table.definition().name()).toList();
    List<Optional<TableSchema>> found = tables.describeAll(names);
    for (int i = 0; i < names.size(); i++) {
      checkKeys(tables, logged.get(i), found.get(i).orElse(null), onReplaced);
    }
    Map<String, WalStatus> suspended = tables.suspendedTables();
    for (String name : names) {
      WalStatus suspension = suspended.get(Names.fold(name));
      listener.onTableChecked(name, suspension != null);
      if (suspension != null) {
        throw suspension.suspension(name);
      }
    }
  }

  private void checkKeys(
      Tables tables, LoggedTable logged, @Nullable TableSchema found, Runnable onReplaced) {
    TableDefinition expected = logged.definition();
    String name = expected.name();
    TableSchema table = found;
    if (table == null) {
      LOG.warn("Table '{}' is gone, and is created again for the rows that await it.", name);
      table = tables.create(expected);
    }
    if (table.id() != replacedIds.getOrDefault(name, logged.id())) {
      onReplaced.run();
      replacedIds.put(name, table.id());
    }
    TableResolver.checkWritable(table);
    if (!identifiesRowsAlike(expected.dedupKeys(), table.dedupKeys())) {
      throw TableResolver.mismatch(name, keysLost(logged, table));
    }
  }

  private static boolean identifiesRowsAlike(List<String> expected, List<String> actual) {
    return expected.isEmpty()
        || TableResolver.sameNames(expected, actual)
        || (Sql.containsName(expected, ROW_ID) && Sql.containsName(actual, ROW_ID));
  }

  private static String keysLost(LoggedTable logged, TableSchema table) {
    List<String> keys = logged.definition().dedupKeys();
    String found = table.dedupKeys().isEmpty() ? "none" : table.dedupKeys().toString();
    String wayOut =
        table.id() == logged.id()
            ? "Run " + Ddl.enableDedup(table.name(), keys)
            : "It is not the table that the rows were prepared for: when a table is dropped, the"
                + " server makes a plain one for the next rows that arrive. Stop writing, and drop"
                + " or rename it, so that the next commit creates the right one";
    return "it had the dedup keys %s and now has %s, so a repeated commit is not safe. No row is lost. %s"
        .formatted(keys, found, wayOut);
  }
}
