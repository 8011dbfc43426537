package io.qwp.client.table.write.internal.tables;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.internal.Ddl;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.TableMismatchException;
import io.qwp.client.table.write.internal.spec.ValueKind;
import io.qwp.client.table.write.internal.spec.WritableTables;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a table whose columns were retyped, renamed or dropped after rows were logged for them.
 * Otherwise the server would silently round the values, or add the old column again.
 */
final class ColumnChanges {
  private static final String MIGRATE =
      "stop the job with a savepoint, and change both the table and the job";

  private final WriteSpec<?> spec;
  private final LoggedTable logged;
  private final TableSchema table;

  ColumnChanges(WriteSpec<?> spec, LoggedTable logged, TableSchema table) {
    this.spec = spec;
    this.logged = logged;
    this.table = table;
  }

  /**
   * The argument is the table's columns as this task last saw them, or empty if it has not seen
   * them.
   */
  void check(List<Column> before) {
    List<Column> then = logged.definition().columns();
    if (then.equals(table.columns())) {
      return;
    }
    for (Column column : then) {
      if (!Sql.containsName(logged.writtenColumns(), column.name())) {
        continue;
      }
      if (table.id() == logged.id()) {
        checkName(column, then, before);
      }
      checkType(column, table.column(column.name()).orElseThrow());
    }
  }

  private void checkName(Column column, List<Column> then, List<Column> before) {
    Optional<Column> now = table.column(column.name());
    Optional<Column> newName = takerOfPlace(column, then);
    String name = Sql.identifier(column.name());
    String alter = "ALTER TABLE " + Sql.identifier(table.name());
    if (newName.isPresent()) {
      throw refusal(
          column,
          "was renamed to '" + newName.get().name() + "' while the job wrote to it",
          "Undo that, one statement at a time: %s%s RENAME COLUMN %s TO %s; then %s"
              .formatted(
                  // The server has added the old name again, and other writers may have filled it.
                  now.isPresent()
                      ? "%s RENAME COLUMN %s TO %s; "
                          .formatted(alter, name, Sql.identifier(unusedName(column)))
                      : "",
                  alter,
                  Sql.identifier(newName.get().name()),
                  name,
                  MIGRATE));
    }
    if (now.isEmpty()) {
      throw refusal(
          column,
          "was dropped while the job wrote to it",
          "To store the pending rows, run %s; then %s"
              .formatted(Ddl.addColumn(table.name(), column, TableLayout.DEFAULT), MIGRATE));
    }
    if (hasMoved(column, before)) {
      throw refusal(
          column,
          "was dropped while the job wrote to it, and the job's next rows made the server add it again",
          "A restart goes on writing to the column. To drop it for good, remove it from the job first");
    }
  }

  private String unusedName(Column column) {
    String name = column.name() + "_added";
    while (table.column(name).isPresent()) {
      name += "_";
    }
    return name;
  }

  /**
   * Finds the column's new name, if it was renamed. A renamed column keeps its position, while an
   * added one goes to the end. So an unknown name of the same type at the old position is a rename.
   */
  private Optional<Column> takerOfPlace(Column column, List<Column> then) {
    int place = 0;
    for (Column earlier : then.subList(0, then.indexOf(column))) {
      boolean stillThere =
          place < table.columns().size() && isSamePlace(earlier, table.columns().get(place), then);
      place += stillThere ? 1 : 0;
    }
    return table.columns().stream()
        .skip(place)
        .findFirst()
        .filter(
            found ->
                Column.find(then, found.name()).isEmpty() && found.type().equals(column.type()));
  }

  private static boolean isSamePlace(Column earlier, Column found, List<Column> then) {
    return Sql.sameName(earlier.name(), found.name())
        || (Column.find(then, found.name()).isEmpty() && found.type().equals(earlier.type()));
  }

  /** Whether a column that used to follow this one now comes before it. */
  private boolean hasMoved(Column column, List<Column> before) {
    List<String> followers =
        before.stream()
            .map(Column::name)
            .dropWhile(name -> !Sql.sameName(name, column.name()))
            .toList();
    return table.columns().stream()
        .map(Column::name)
        .takeWhile(name -> !Sql.sameName(name, column.name()))
        .anyMatch(name -> Sql.containsName(followers, name));
  }

  private void checkType(Column column, Column now) {
    ColumnType from = column.type();
    ColumnType to = now.type();
    boolean rounds = ValueKind.fitsRounded(from, to);
    if (from.equals(to)
        || isConvertedExactly(from, to)
        || (rounds && spec.lossyValues().contains(LossyKind.ROUNDING))) {
      return;
    }
    throw refusal(
        column,
        "was changed from %s to %s while the job wrote to it".formatted(from, to),
        "To store the pending rows, %srun ALTER TABLE %s ALTER COLUMN %s TYPE %s; then %s. Changing the type back does not restore stored values that the server has converted"
            .formatted(
                rounds
                    ? "allow 'rounding' with " + spec.nameOf(Setting.LOSSY_VALUES) + ", or "
                    : "",
                Sql.identifier(table.name()),
                Sql.identifier(column.name()),
                from,
                MIGRATE));
  }

  /** Whether the server stores each such value unchanged, or else rejects its row. */
  private static boolean isConvertedExactly(ColumnType from, ColumnType to) {
    ValueKind target = ValueKind.of(to);
    return switch (ValueKind.of(from)) {
      case INTEGER ->
          target == ValueKind.INTEGER
              || target == ValueKind.DECIMAL
              || (to.equals(ColumnType.DOUBLE) && !from.equals(ColumnType.LONG));
      case FLOATING -> to.equals(ColumnType.DOUBLE);
      case DECIMAL -> target == ValueKind.DECIMAL;
      case TEXT ->
          from.isText()
              && (to.isText() || to.equals(ColumnType.UUID) || target == ValueKind.INTEGER);
      case TIME -> from.equals(ColumnType.TIMESTAMP) && to.equals(ColumnType.TIMESTAMP_NS);
      default -> false;
    };
  }

  private TableMismatchException refusal(Column column, String change, String wayOut) {
    return WritableTables.mismatch(
        table.name(),
        "its column '%s' %s. No row is lost. %s".formatted(column.name(), change, wayOut));
  }
}
