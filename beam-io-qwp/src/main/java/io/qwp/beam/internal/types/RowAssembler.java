package io.qwp.beam.internal.types;

import static java.util.Objects.requireNonNull;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.table.schema.Column;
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

/** Makes rows of a schema from the columns of a result, nested rows from those of their leaves. */
public final class RowAssembler {
  private final Schema schema;
  private final List<Column> columns;
  private final String source;
  private final boolean cutsTimes;

  /** Null for a field that is not fetched. */
  private final @Nullable Value[] values;

  private interface Value {
    @Nullable Object read(ColumnView[] columns, int row);
  }

  /**
   * Throws {@link IllegalArgumentException} if a field cannot hold its column.
   *
   * @param fetched the fields to fill; the others stay null
   * @param columns starts with the {@linkplain #columnsFor columns for them}
   * @param source names what is read, for messages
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

  /** A plain field may have any name that a query gives, though no table could have it. */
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
    return (views, row) -> {
      boolean isNull =
          marker >= 0 ? views[first + marker].getBoolean(row) : areNull(leaves, views, row);
      return isNull ? null : read(nested, children, views, row);
    };
  }

  private static IntStream leavesOf(FlatSchema.Node node) {
    return node instanceof FlatSchema.Leaf leaf
        ? IntStream.of(leaf.position())
        : Stream.of(((FlatSchema.Branch) node).children()).flatMapToInt(RowAssembler::leavesOf);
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
