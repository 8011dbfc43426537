package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.types.internal.ClassShape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record or POJO for each row. The field {@code tradeId} reads the column {@code trade_id}.
 */
@Internal
public final class ClassMapper<T> implements BatchMapper<T> {
  private static final long serialVersionUID = 1L;

  private final Class<T> type;
  private final Scan scan;
  private final RowMapper rows;
  private transient @Nullable Function<Row, T> create;

  public ClassMapper(Scan source, Class<T> type) {
    this.type = type;
    List<DataTypes.Field> fields = new ArrayList<>();
    for (var field : new ClassShape<>(type).fields()) {
      fields.add(
          DataTypes.FIELD(
              nameOf(field, source.relation()), typeOf(field, source.relation()).dataType()));
    }
    DataType rowType = DataTypes.ROW(fields);
    this.scan = StoredForm.DEFAULT.select(source, (RowType) rowType.getLogicalType());
    this.rows = new RowMapper(scan, rowType);
  }

  /** The scan that selects the class's fields. */
  public Scan scan() {
    return scan;
  }

  @Override
  public IntFunction<T> forBatch(ResultBatch batch) {
    if (create == null) {
      ClassShape<T> shape = new ClassShape<>(type);
      List<JavaType> types =
          shape.fields().stream().map(field -> typeOf(field, scan.relation())).toList();
      create = row -> JavaType.create(shape, row, types);
    }
    Function<Row, T> objects = create;
    IntFunction<Row> values = rows.forBatch(batch);
    return row -> objects.apply(values.apply(row));
  }

  /** A nested class has no column of its own, and its name starts those of its fields. */
  private static String nameOf(java.lang.reflect.Field field, Relation relation) {
    String name = field.getName();
    return Column.find(relation.columns(), name)
        .or(
            () ->
                relation.columns().stream()
                    .filter(c -> Sql.sameName(c.name().replace("_", ""), name))
                    .findFirst())
        .map(Column::name)
        .orElse(name);
  }

  private JavaType typeOf(java.lang.reflect.Field field, Relation relation) {
    return JavaType.of(
        field.getGenericType(),
        nameOf(field, relation),
        name ->
            Column.find(relation.columns(), FlatFields.columnName(name))
                .map(Column::type)
                .orElse(null),
        List.of(type));
  }
}
