package io.qwp.client.table.write.internal.tables;

import static io.qwp.client.table.schema.internal.TableSchema.ROW_ID;

import io.qwp.client.internal.values.Names;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableDefinition;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.schema.internal.WalStatus;
import io.qwp.client.table.write.internal.spec.WritableTables;
import io.qwp.client.table.write.internal.spec.WriteListener;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks before a commit that each table would still store its logged rows unchanged. */
public final class TableGuard {
  private static final Logger LOG = LoggerFactory.getLogger(TableGuard.class);

  private static final String REPLACED =
      "It is not the table that the rows were prepared for: when a table is dropped or renamed, the"
          + " server makes a plain one for the next rows that arrive. Stop writing, and drop or rename"
          + " that one, so that the next commit creates the right table";

  private final WriteSpec<?> spec;
  private final ApplyLag applyLag;

  /**
   * Each table at the last check. Logs describe a table as their writer first found it, so they may
   * be older.
   */
  private final Map<String, Seen> lastSeen = new HashMap<>();

  private record Seen(int id, List<Column> columns) {}

  public TableGuard(WriteSpec<?> spec, LongConsumer sleep) {
    this.spec = spec;
    applyLag = new ApplyLag(System::nanoTime, sleep);
  }

  /**
   * Waits if the server is far behind in applying earlier rows. Then creates any table that was
   * dropped, and throws if a table is suspended or has changed in a way that would alter the rows.
   *
   * @param onReplaced called if rows already sent may have gone to a table that was since dropped
   *     or renamed
   * @return the tables as they are now
   */
  public List<TableSchema> check(
      Tables tables, List<LoggedTable> logged, WriteListener listener, Runnable onReplaced) {
    List<String> names = logged.stream().map(table -> table.definition().name()).toList();
    applyLag.await(() -> walStatus(tables, names, listener), listener::onApplyLag);
    List<Optional<TableSchema>> found = tables.describeAll(names);
    List<TableSchema> checked = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      LoggedTable expected = logged.get(i);
      TableSchema table = found.get(i).orElseGet(() -> createAgain(tables, expected));
      Seen before = lastSeen.get(names.get(i));
      if (table.id() != (before == null ? expected.id() : before.id())) {
        onReplaced.run();
      }
      table =
          check(
              tables,
              expected,
              table,
              before != null && before.id == table.id() ? before.columns : List.of());
      lastSeen.put(names.get(i), new Seen(table.id(), table.columns()));
      checked.add(table);
    }
    return checked;
  }

  private static Map<String, WalStatus> walStatus(
      Tables tables, List<String> names, WriteListener listener) {
    Map<String, WalStatus> all = tables.walStatuses();
    Map<String, WalStatus> written = new HashMap<>();
    for (String name : names) {
      WalStatus status = all.get(Names.fold(name));
      listener.onTableChecked(name, status != null && status.suspended());
      if (status != null) {
        if (status.suspended()) {
          throw status.suspension(name);
        }
        written.put(name, status);
      }
    }
    return written;
  }

  /** Notes a table as a writer has just found it. */
  public void remember(LoggedTable logged) {
    TableDefinition table = logged.definition();
    lastSeen.put(table.name(), new Seen(logged.id(), table.columns()));
  }

  private static TableSchema createAgain(Tables tables, LoggedTable logged) {
    LOG.warn(
        "Table '{}' was dropped or renamed. It is created again for the rows that are not committed yet.",
        logged.definition().name());
    return tables.create(logged.definition());
  }

  private TableSchema check(
      Tables tables, LoggedTable logged, TableSchema table, List<Column> before) {
    WritableTables.check(table);
    checkIdentity(logged, table);
    TableSchema complete = table;
    if (table.id() != logged.id()) {
      // This is a new table with the same name, or another database. Add what a new job would
      // add.
      List<Column> missing =
          logged.definition().columns().stream()
              .filter(column -> isSent(logged, column) && table.column(column.name()).isEmpty())
              .toList();
      if (!missing.isEmpty()) {
        complete = tables.addColumns(table.name(), missing, logged.definition().layout());
      }
    } else if (table.column(ROW_ID).isEmpty() && hasRowIds(logged)) {
      LOG.warn(
          "Table '{}' has lost its column {}, which exactly-once delivery needs. It is added again.",
          table.name(),
          ROW_ID);
      complete =
          tables.addColumns(
              table.name(), List.of(new Column(ROW_ID, ColumnType.LONG)), TableLayout.DEFAULT);
    }
    new ColumnChanges(spec, logged, complete).check(before);
    RowIdKeys.follow(tables, spec, complete);
    return complete;
  }

  private static boolean isSent(LoggedTable logged, Column column) {
    return Sql.sameName(column.name(), ROW_ID)
        || Sql.containsName(logged.writtenColumns(), column.name());
  }

  private static boolean hasRowIds(LoggedTable logged) {
    return Column.find(logged.definition().columns(), ROW_ID).isPresent();
  }

  private void checkIdentity(LoggedTable logged, TableSchema table) {
    TableDefinition expected = logged.definition();
    List<String> keys = table.dedupKeys();
    boolean replaced = table.id() != logged.id();
    if (replaced
        && !Sql.sameName(expected.timestampColumn(), String.valueOf(table.timestampColumn()))) {
      throw WritableTables.mismatch(
          table.name(),
          "its designated timestamp was '%s' and is now '%s'. %s"
              .formatted(expected.timestampColumn(), table.timestampColumn(), REPLACED));
    }
    if (!identifiesRowsAlike(logged, keys)) {
      throw WritableTables.mismatch(
          table.name(),
          "it had %s and now has %s, so these rows could be doubled or merged. No row is lost. %s"
              .formatted(
                  describe(expected.dedupKeys()),
                  describe(keys),
                  replaced
                      ? REPLACED
                      : expected.dedupKeys().isEmpty()
                          ? "Run ALTER TABLE " + Sql.identifier(table.name()) + " DEDUP DISABLE"
                          : "Run " + Ddl.enableDedup(table.name(), expected.dedupKeys())));
    }
  }

  private boolean identifiesRowsAlike(LoggedTable logged, List<String> keys) {
    List<String> before = logged.definition().dedupKeys();
    if (TableResolver.sameNames(before, keys)) {
      return true;
    }
    if (Sql.containsName(before, ROW_ID)) {
      // The keys may be removed if the writer generates the ids, since it can look those up.
      return keys.isEmpty()
          ? !spec.repeatsRows() && !Sql.containsName(logged.writtenColumns(), ROW_ID)
          : Sql.containsName(keys, ROW_ID);
    }
    // The table's owner may add keys, unless the writer's clock would then merge rows.
    return before.isEmpty()
        && (Sql.containsName(keys, ROW_ID)
            || Sql.containsName(logged.writtenColumns(), logged.definition().timestampColumn()));
  }

  private static String describe(List<String> keys) {
    return keys.isEmpty() ? "no dedup keys" : "the dedup keys " + keys;
  }
}
