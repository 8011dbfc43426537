package io.qwp.client.table.write.internal.encode;

import io.qwp.client.codec.SymbolInterner;
import io.qwp.client.codec.TableBuffer;
import io.qwp.client.internal.values.Names;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.ValueKind;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.client.table.write.internal.tables.TargetTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the columns that one table gains as rows need them, mostly for the keys of expanded
 * fields.
 *
 * <p>A bad row must not add a column. So the value of a key without a column is only checked,
 * against a scratch buffer. If the whole row is good, the caller adds the {@link #missing} columns
 * and writes the row again.
 */
final class ExpandedColumns {
  /** A column and its appender. */
  record Cell(Column column, ValueKind kind, Appender appender) {}

  private final WriteSpec<?> spec;
  private final TableBuffer buffer;
  private final Losses losses;

  // These maps are keyed by the column's name in lower case.
  private final Map<String, Column> tableColumns = new HashMap<>();
  private final Set<String> reserved = new HashSet<>();
  private final Map<String, Cell> cells = new HashMap<>();
  private final Map<String, Cell> missing = new LinkedHashMap<>();

  private List<String> newlyWritten = new ArrayList<>();
  private @Nullable TableBuffer scratch;

  ExpandedColumns(TargetTable target, WriteSpec<?> spec, TableBuffer buffer, Losses losses) {
    this.spec = spec;
    this.buffer = buffer;
    this.losses = losses;
    learn(target.table().definition().columns());
    spec.shape().fields().forEach(field -> reserved.add(Names.fold(field.name())));
    reserved.add(Names.fold(target.timestamp().name()));
    if (target.rowIdColumn() != null) {
      reserved.add(Names.fold(target.rowIdColumn()));
    }
  }

  /** Lets the key with this column's name give the designated timestamp. */
  void bindTimestamp(Column column, Appender appender) {
    cells.put(Names.fold(column.name()), new Cell(column, ValueKind.TIME, appender));
  }

  /** Records the table's current columns. */
  void learn(List<Column> columns) {
    columns.forEach(column -> tableColumns.putIfAbsent(Names.fold(column.name()), column));
  }

  /** The table's column of this name, or null. Throws {@link Refusal} for an illegal name. */
  @Nullable Cell find(String name) {
    String folded = Names.fold(name);
    Cell cell = cells.get(folded);
    if (cell != null) {
      return cell;
    }
    if (reserved.contains(folded)) {
      throw new Refusal("a key would go to column '%s', which is already in use".formatted(name));
    }
    Column column = tableColumns.get(folded);
    if (column == null) {
      return null;
    }
    cell = newCell(column, buffer);
    cells.put(folded, cell);
    newlyWritten.add(column.name());
    return cell;
  }

  /** Returns a temporary cell for a column that the table lacks. It is valid for the open row. */
  Cell propose(String name, ColumnType valueType) {
    String folded = Names.fold(name);
    Cell cell = missing.get(folded);
    if (cell != null) {
      return cell;
    }
    try {
      Names.checkColumn(name);
    } catch (IllegalArgumentException e) {
      throw new Refusal("a key cannot become a column: " + e.getMessage());
    }
    // Below these limits only the server can decide, as another writer may have added the
    // column.
    if (tableColumns.size() >= spec.maxColumns() || missing.size() >= spec.maxColumns()) {
      throw tooMany(name);
    }
    if (scratch == null) {
      scratch = new TableBuffer(buffer.name(), new SymbolInterner());
    }
    ColumnType type = spec.shape().expansions().columnTypes().getOrDefault(folded, valueType);
    cell = newCell(new Column(name, type), scratch);
    missing.put(folded, cell);
    return cell;
  }

  /** The columns that keys have first been written to since the last call. */
  List<String> takeNewlyWritten() {
    if (newlyWritten.isEmpty()) {
      return List.of();
    }
    List<String> taken = newlyWritten;
    newlyWritten = new ArrayList<>();
    return taken;
  }

  /** Whether the open row has keys that have no column. */
  boolean areMissing() {
    return scratch != null;
  }

  List<Column> missing() {
    List<Column> columns = new ArrayList<>();
    missing.values().forEach(cell -> columns.add(cell.column()));
    return columns;
  }

  /** About how many bytes the open row has in missing columns. */
  long missingBytes() {
    return scratch == null ? 0 : scratch.openRowSize();
  }

  void cancelRow() {
    missing.clear();
    scratch = null;
  }

  Refusal tooMany(String column) {
    return new Refusal(
        "a key needs the new column '%s', but the table would then have more than the %d columns that %s allows"
            .formatted(column, spec.maxColumns(), spec.nameOf(Setting.MAX_COLUMNS)));
  }

  private Cell newCell(Column column, TableBuffer target) {
    ColumnType type = column.type();
    ValueKind kind = ValueKind.of(type);
    if (kind == ValueKind.NONE) {
      throw new Refusal(
          "column '%s' is a %s, which QWP does not carry".formatted(column.name(), type));
    }
    Appender.Slot slot = Appender.Slot.in(target, column.name(), type, type, losses);
    return new Cell(
        column,
        kind,
        kind == ValueKind.TIME
            ? new ParsedTimeAppender(slot, spec, null, false)
            : Appender.of(slot));
  }
}
