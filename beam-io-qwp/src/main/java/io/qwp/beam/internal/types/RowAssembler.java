package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.LossyKind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Builds Beam rows from the columns of a query result. A nested row is rebuilt from the columns of
 * its leaf fields.
 */
public final class RowAssembler {
  private final Schema schema;
  private final List<Column> columns;
  private final String source;
  private final boolean cutsTimes;

  /** The reader of each field, or null if the field is not fetched. */
  private final @Nullable Value[] values;

  private interface Value {
    @Nullable Object read(ColumnView[] columns, int row);
  }

  /**
   * Throws {@link IllegalArgumentException} if a field cannot hold the values of its column.
   *
   * @param fetched the fields to fill; the others stay null
   * @param columns the result's columns, which start with those that {@link #columnsFor} names
   * @param source the table or query, for error messages
   */
  public RowAssembler(
      Schema schema,
      List<String> fetched,
      List<Column> columns,
      String source,
      Set<LossyKind> lossy) {
    this.schema = schema;
    this.columns = columns;
    this.source = source;
    cutsTimes = lossy.contains(LossyKind.TIME_PRECISION);
    values = new Value[schema.getFieldCount()];
    int first = 0;
    for (String name : fetched) {
      Field field = schema.getField(name);
      values[schema.indexOf(name)] =
          isNested(field) ? valueOf(field, flatten(field).node(0), first) : leaf(field, first);
      first += columnsFor(field).size();
    }
  }

  /** The names of the columns that hold the fields. */
  public static List<String> columnsFor(Schema schema, List<String> fields) {
    return fields.stream().flatMap(name -> columnsFor(schema.getField(name)).stream()).toList();
  }

  /**
   * Adds to a scan the columns, such as {@code geo_is_empty}, that mark a nested row whose fields
   * are all null. A table has such a column only once such a row has been written to it.
   */
  public static Scan withEmptyMarkers(Scan scan, Schema schema, List<String> fields) {
    List<String> selected = scan.columns().stream().map(Column::name).toList();
    List<String> markers =
        fields.stream()
            .map(schema::getField)
            .filter(RowAssembler::isNested)
            .flatMap(field -> emptyMarkersOf(flatten(field).node(0)))
            .filter(name -> Column.find(scan.relation().columns(), name).isPresent())
            .filter(name -> !Sql.containsName(selected, name))
            .toList();
    return markers.isEmpty()
        ? scan
        : scan.select(Stream.concat(selected.stream(), markers.stream()).toList());
  }

  public Row read(ColumnView[] views, int row) {
    return read(schema, values, views, row);
  }

  private static Row read(Schema schema, @Nullable Value[] values, ColumnView[] views, int row) {
    Object[] fields = new Object[values.length];
    for (int i = 0; i < fields.length; i++) {
      Value value = values[i];
      if (value != null) {
        fields[i] = value.read(views, row);
      }
    }
    return Row.withSchema(schema).attachValues(fields);
  }

  /**
   * A field that is not nested skips the name checks, because a query can return names that are
   * illegal in a table.
   */
  private static List<String> columnsFor(Field field) {
    return isNested(field)
        ? flatten(field).fields().columns().stream().map(Column::name).toList()
        : List.of(field.getName());
  }

  private static boolean isNested(Field field) {
    return field.getType().getRowSchema() != null;
  }

  private static FlatSchema flatten(Field field) {
    return FlatSchema.of(Schema.of(field));
  }

  private Value valueOf(Field field, FlatSchema.Node node, int first) {
    if (node instanceof FlatSchema.Leaf leaf) {
      return leaf(field, first + leaf.position());
    }
    FlatSchema.Branch branch = (FlatSchema.Branch) node;
    Schema nested = requireNonNull(field.getType().getRowSchema());
    Value[] children = new Value[nested.getFieldCount()];
    Arrays.setAll(children, i -> valueOf(nested.getField(i), branch.children()[i], first));
    if (!Nullability.allowsNull(field.getType())) {
      return (views, row) -> read(nested, children, views, row);
    }
    int marker = branch.nulls().nullMarker();
    int[] leaves = leavesOf(branch).map(position -> first + position).toArray();
    int[] emptyMarkers =
        emptyMarkersOf(branch)
            .flatMap(name -> Column.find(columns, name).stream())
            .filter(column -> column.type().equals(ColumnType.BOOLEAN))
            .mapToInt(columns::indexOf)
            .toArray();
    return (views, row) -> {
      boolean isNull =
          marker >= 0
              ? views[first + marker].getBoolean(row)
              : areNull(leaves, views, row) && areFalse(emptyMarkers, views, row);
      return isNull ? null : read(nested, children, views, row);
    };
  }

  private static IntStream leavesOf(FlatSchema.Node node) {
    return node instanceof FlatSchema.Leaf leaf
        ? IntStream.of(leaf.position())
        : Stream.of(((FlatSchema.Branch) node).children()).flatMapToInt(RowAssembler::leavesOf);
  }

  private static Stream<String> emptyMarkersOf(FlatSchema.Node node) {
    return node instanceof FlatSchema.Branch branch
        ? Stream.concat(
            Stream.ofNullable(branch.nulls().emptyMarker()),
            Stream.of(branch.children()).flatMap(RowAssembler::emptyMarkersOf))
        : Stream.empty();
  }

  private static boolean areFalse(int[] markers, ColumnView[] views, int row) {
    for (int marker : markers) {
      if (views[marker].getBoolean(row)) {
        return false;
      }
    }
    return true;
  }

  private static boolean areNull(int[] leaves, ColumnView[] views, int row) {
    for (int leaf : leaves) {
      if (!views[leaf].isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private Value leaf(Field field, int index) {
    FieldReader reader = FieldReader.of(field, columns.get(index), cutsTimes);
    boolean nullable = Nullability.allowsNull(field.getType());
    return (views, row) -> {
      try {
        if (!views[index].isNull(row)) {
          return reader.read(views[index], row);
        } else if (nullable) {
          return null;
        }
        throw new IllegalArgumentException("it is NULL, and the field is not nullable");
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "Cannot read a value of column '%s' of %s: %s."
                .formatted(columns.get(index).name(), source, e.getMessage()),
            e);
      }
    };
  }
}
