package io.qwp.flink.catalog;

import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.scan.internal.query.ViewKeys;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.TableNotes;
import io.qwp.client.table.schema.internal.TableSchema;
import io.qwp.client.table.schema.internal.Tables;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.flink.common.FlinkTypes;
import io.qwp.flink.common.QwpOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.TableChange;
import org.apache.flink.table.types.DataType;

/** A table in QuestDB, with the declaration that the catalog gives it. */
@Internal
public final class DeclaredTable {
  private final TableSchema stored;
  private final Declaration declaration;

  /** Whether the declaration comes from a stored note, and not from the table alone. */
  private final boolean noted;

  private DeclaredTable(TableSchema stored, Declaration declaration, boolean noted) {
    this.stored = stored;
    this.declaration = declaration;
    this.noted = noted;
  }

  public static DeclaredTable read(QwpQueryClient client, TableSchema table) {
    if (table.kind() != TableSchema.Kind.TABLE || !table.wal()) {
      List<String> key =
          table.kind() == TableSchema.Kind.MATERIALIZED_VIEW
              ? ViewKeys.of(client, table)
              : List.of();
      return new DeclaredTable(table, Declaration.of(table, key, null), false);
    }
    Declaration own = Declaration.of(table, table.dedupKeys(), new Tables(client).layout(table));
    Optional<String> note = new TableNotes(client).get(table);
    return new DeclaredTable(
        table,
        note.map(text -> DeclarationNote.read(text, table, own)).orElse(own),
        note.isPresent());
  }

  TableSchema stored() {
    return stored;
  }

  Declaration declaration() {
    return declaration;
  }

  /**
   * Appends columns and changes options. Any other change is refused before anything is altered.
   */
  public void alter(QwpQueryClient client, List<TableChange> changes) {
    Map<String, String> options = new TreeMap<>(declaration.options());
    List<org.apache.flink.table.catalog.Column> declared = new ArrayList<>();
    List<Column> added = new ArrayList<>();
    boolean needsNote = noted;
    for (TableChange change : changes) {
      if (change instanceof TableChange.SetOption set) {
        options.put(alterable(set.getKey()), set.getValue());
        needsNote = true;
      } else if (change instanceof TableChange.ResetOption reset) {
        options.remove(alterable(reset.getKey()));
      } else if (change instanceof TableChange.AddColumn add
          && add.getColumn().isPhysical()
          && add.getPosition() == null) {
        Column column = storedColumn(add.getColumn().getName(), add.getColumn().getDataType());
        // The column must be nullable, because the existing rows have no value for it.
        DataType type = add.getColumn().getDataType().nullable();
        added.add(column);
        declared.add(org.apache.flink.table.catalog.Column.physical(column.name(), type));
        needsNote |= !FlinkTypes.toFlink(column.type()).equals(type);
      } else {
        throw refusal(
            "the catalog can only rename a table, add stored columns at its end, and set options."
                + " Run ALTER TABLE in QuestDB for other changes");
      }
    }
    TableNotes notes = new TableNotes(client);
    if (needsNote) {
      notes.prepare();
    }
    TableSchema altered = new Tables(client).addColumns(stored.name(), added, TableLayout.DEFAULT);
    if (needsNote) {
      Declaration next = new Declaration(declaration.columns(), declaration.key(), options);
      if (isTimedByTheClock()) {
        next = next.withDefault(QwpOptions.TIMESTAMP_COLUMN.key(), WriteSpec.CLOCK);
      }
      notes.put(
          altered,
          DeclarationNote.write(
              next.withColumns(declared), altered.columns(), altered.dedupKeys()));
    }
  }

  private boolean isTimedByTheClock() {
    String designated = stored.timestampColumn();
    return designated != null && declaration.key().isEmpty() && !declaration.covers(designated);
  }

  private Column storedColumn(String name, DataType type) {
    if (stored.column(name).isPresent() || TableSchema.isInternal(name)) {
      throw refusal("the name '" + name + "' is taken by a column that the connector keeps");
    }
    return FlinkTypes.toQuestDb(type.getLogicalType())
        .map(storedType -> new Column(name, storedType))
        .orElseThrow(
            () -> refusal("a column of type " + type + " can only be part of CREATE TABLE"));
  }

  private String alterable(String option) {
    if (!TableOptions.isAlterable(option)
        || !stored.wal()
        || stored.kind() != TableSchema.Kind.TABLE) {
      throw refusal(
          "it cannot keep another value for '"
              + option
              + "'. Give the option as a hint, or change the table in QuestDB");
    }
    return option;
  }

  private ValidationException refusal(String reason) {
    return new ValidationException("Cannot alter table '" + stored.name() + "': " + reason + ".");
  }
}
