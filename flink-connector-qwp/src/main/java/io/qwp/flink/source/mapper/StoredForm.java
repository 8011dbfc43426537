package io.qwp.flink.source.mapper;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Condition;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.internal.TombstoneMarker;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.flink.common.FlatRowType;
import io.qwp.flink.common.History;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * How the sink has stored a table's rows, so that the same declaration reads them back.
 *
 * @param declaredColumns the flat names of all declared fields, which no expanded key can have
 * @param expanded the flat names of the fields whose keys are columns
 * @param timeColumn the field that gives the designated timestamp, if one is named
 * @param zone the zone of timestamps that have none; null if they are stored as they read
 * @param tombstoneColumn marks deleted rows, if there are any
 * @param emitsDeletes whether a tombstone is read as a delete, and not left out
 * @param historyKey the key of a history table; empty for any other
 */
@Internal
public record StoredForm(
    List<String> declaredColumns,
    List<String> expanded,
    @Nullable String timeColumn,
    @Nullable EpochUnit unit,
    @Nullable ZoneId zone,
    @Nullable String tombstoneColumn,
    boolean emitsDeletes,
    List<String> historyKey)
    implements Serializable {

  /** The form that the sink's default options give. */
  public static final StoredForm DEFAULT =
      new StoredForm(List.of(), List.of(), null, null, null, null, false, List.of());

  /**
   * Whether the field is one column with the very values that Flink sees. Only then can QuestDB
   * filter, group or look up by it.
   */
  public boolean isPlain(RowType.RowField field) {
    LogicalType type = field.getType();
    return !FlatRowType.isRow(type)
        && !FlatRowType.isDocument(type)
        && !type.is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE)
        && !isExpanded(field.getName())
        && !isShifted(type)
        && !isParsedTime(field.getName(), type);
  }

  /**
   * Takes the tombstone column from the table itself, where the options name none. A declaration
   * that includes that column asks to see the tombstones.
   */
  public StoredForm withTombstonesOf(Relation relation) {
    String marked =
        TombstoneMarker.tombstoneColumnIn(relation.columns())
            .filter(column -> !Sql.containsName(declaredColumns, column))
            .orElse(null);
    return tombstoneColumn != null || marked == null
        ? this
        : new StoredForm(
            declaredColumns, expanded, timeColumn, unit, zone, marked, false, historyKey);
  }

  /** Leaves out a marked table's tombstones, unless the scan reads the column that shows them. */
  public static Scan hideTombstones(Scan scan) {
    return TombstoneMarker.tombstoneColumnIn(scan.relation().columns())
        .filter(column -> Column.find(scan.columns(), column).isEmpty())
        .map(column -> without(scan, column, true))
        .orElse(scan);
  }

  /** A read that follows upserts must emit deletes, as a key that it has emitted may go later. */
  public StoredForm emittingDeletes(boolean emits) {
    return new StoredForm(
        declaredColumns,
        expanded,
        timeColumn,
        unit,
        zone,
        tombstoneColumn,
        emits && tombstoneColumn != null,
        historyKey);
  }

  /** The columns for a query to describe. Empty, for all, where the type does not tell them. */
  public List<String> columnNames(RowType type) {
    boolean areKnown =
        expanded.isEmpty()
            && tombstoneColumn == null
            && historyKey.isEmpty()
            && type.getChildren().stream().noneMatch(FlatRowType::isRow);
    return areKnown ? type.getFieldNames() : List.of();
  }

  /** Whether QuestDB sees the values that Flink does in every field that the expression names. */
  public boolean isPlain(ResolvedExpression expression) {
    if (expression instanceof FieldReferenceExpression field) {
      return isPlain(
          new RowType.RowField(field.getName(), field.getOutputDataType().getLogicalType()));
    }
    return expression.getResolvedChildren().stream().allMatch(this::isPlain);
  }

  /** Throws a {@link ValidationException} unless QuestDB can look rows up by these fields. */
  public void checkKeys(RowType type, List<Integer> keys) {
    for (int key : keys) {
      RowType.RowField field = type.getFields().get(key);
      if (isShifted(field.getType())) {
        throw new ValidationException(
            "Column '%s' holds local times of the 'time-zone' %s, so it cannot be a lookup key. Declare it as TIMESTAMP_LTZ."
                .formatted(field.getName(), zone));
      }
      if (!isPlain(field)) {
        throw new ValidationException(
            "Column '%s' is converted from what QuestDB stores, so it cannot be looked up. Join on another column, or declare it with its stored type."
                .formatted(field.getName()));
      }
    }
  }

  /**
   * Selects the columns of the type's fields. Each field has a column at its own position, and the
   * further columns of nested and expanded fields follow.
   */
  public Scan select(Scan scan, RowType type) {
    List<String> first = new ArrayList<>();
    List<String> further = new ArrayList<>();
    for (RowType.RowField field : type.getFields()) {
      List<String> columns =
          isPlain(field) ? List.of(field.getName()) : columnsOf(field, scan.relation());
      first.add(columns.isEmpty() ? scan.relation().columns().get(0).name() : columns.get(0));
      further.addAll(columns.subList(Math.min(1, columns.size()), columns.size()));
    }
    first.addAll(further);
    if (emitsDeletes) {
      first.add(Objects.requireNonNull(tombstoneColumn));
    }
    return scan.select(first);
  }

  /** Leaves out tombstones, and of a history all but each key's current row. */
  public Scan hideDeleted(Scan scan) {
    if (!historyKey.isEmpty()) {
      Scan latest = scan.over(scan.relation().newestPer(historyKey));
      return without(latest, History.KIND_COLUMN, History.DELETE);
    }
    // The sink adds the column when it starts, and until then there is no tombstone.
    return tombstoneColumn != null
            && !emitsDeletes
            && Column.find(scan.relation().columns(), tombstoneColumn).isPresent()
        ? without(scan, tombstoneColumn, true)
        : scan;
  }

  boolean isExpanded(String field) {
    return Sql.containsName(expanded, field);
  }

  /** Whether a field of this type holds local times of a zone other than UTC. */
  public boolean isShifted(LogicalType type) {
    return type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
        && zone != null
        && !TimeParser.isUtc(zone);
  }

  /** Whether the field is the text or the number from which the designated timestamp was made. */
  public boolean isParsedTime(String field, LogicalType type) {
    return timeColumn != null
        && Sql.sameName(field, timeColumn)
        && (type.is(LogicalTypeFamily.CHARACTER_STRING)
            || (unit != null && type.is(LogicalTypeFamily.NUMERIC)));
  }

  /** The columns that hold the keys of an expanded field. */
  List<Column> keyColumns(String field, List<Column> columns) {
    return columns.stream()
        .filter(column -> FlatFields.isUnder(column.name(), field))
        .filter(column -> !Sql.containsName(declaredColumns, column.name()))
        .distinct()
        .toList();
  }

  private List<String> columnsOf(RowType.RowField field, Relation relation) {
    List<String> columns = new ArrayList<>();
    FlatRowType flat = FlatRowType.of(new RowType(List.of(field)));
    for (FlatField leaf : flat.fields().fields()) {
      if (isExpanded(leaf.name())) {
        keyColumns(leaf.name(), relation.columns()).forEach(key -> columns.add(key.name()));
      } else if (leaf.form() != FlatField.Form.NULL_MARKER
          || Column.find(relation.columns(), leaf.name()).isPresent()) {
        columns.add(leaf.name());
      }
    }
    addEmptyMarkers(flat.members(), relation, columns);
    return columns;
  }

  private static void addEmptyMarkers(
      List<FlatRowType.Member> members, Relation relation, List<String> columns) {
    for (FlatRowType.Member member : members) {
      if (member instanceof FlatRowType.Nested nested) {
        String marker = nested.row().emptyMarker();
        if (marker != null && Column.find(relation.columns(), marker).isPresent()) {
          columns.add(marker);
        }
        addEmptyMarkers(nested.members(), relation, columns);
      }
    }
  }

  private static Scan without(Scan scan, String name, Object value) {
    Column column = scan.relation().column(name);
    Filter kept =
        Filter.of(
            new Condition.Comparison(column.name(), Condition.Operator.NOT_EQUAL, value),
            scan.relation());
    if (!kept.exact()) {
      throw new IllegalArgumentException(
          "Column '%s' of %s is %s, so it cannot mark the deleted rows."
              .formatted(column.name(), scan.relation(), column.type()));
    }
    return scan.where(kept);
  }
}
