package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.Relation;
import io.qwp.client.table.scan.Scan;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.schema.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.utils.ClassDataTypeConverter;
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
  private transient @Nullable ClassShape<T> shape;

  public ClassMapper(Scan source, Class<T> type) {
    List<String> columns = new ArrayList<>();
    List<DataTypes.Field> fields = new ArrayList<>();
    for (var field : new ClassShape<>(type).fields()) {
      Column column = column(source.relation(), field.getName());
      columns.add(column.name());
      fields.add(DataTypes.FIELD(field.getName(), dataType(field.getType(), column)));
    }
    this.type = type;
    this.scan = source.select(columns);
    this.rows = new RowMapper(scan, DataTypes.ROW(fields));
  }

  /** The scan that selects the class's fields. */
  public Scan scan() {
    return scan;
  }

  @Override
  public IntFunction<T> forBatch(ResultBatch batch) {
    if (shape == null) {
      shape = new ClassShape<>(type);
    }
    ClassShape<T> target = shape;
    IntFunction<Row> values = rows.forBatch(batch);
    return row -> target.create(values.apply(row));
  }

  private static Column column(Relation relation, String field) {
    return Column.find(relation.columns(), field)
        .or(
            () ->
                relation.columns().stream()
                    .filter(c -> Sql.sameName(c.name().replace("_", ""), field))
                    .findFirst())
        .orElseGet(() -> relation.column(field));
  }

  private static DataType dataType(Class<?> javaType, Column column) {
    if (javaType == BigDecimal.class) {
      ColumnType stored = column.type();
      int scale = stored.kind() == ColumnType.Kind.DECIMAL ? stored.scale() : 0;
      return DataTypes.DECIMAL(
          DecimalType.MAX_PRECISION, Math.min(scale, DecimalType.MAX_PRECISION));
    }
    return ClassDataTypeConverter.extractDataType(javaType)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Column '%s' is %s and cannot be read as %s. Change the field's type, or build the source with a BatchMapper."
                        .formatted(column.name(), column.type(), javaType.getName())));
  }
}
