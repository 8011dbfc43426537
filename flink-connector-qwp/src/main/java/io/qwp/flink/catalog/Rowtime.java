package io.qwp.flink.catalog;

import java.util.List;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.TypeLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.AtomicDataType;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimestampKind;
import org.apache.flink.table.types.logical.TimestampType;

/**
 * The computed column that carries a table's watermark. Flink does not allow a watermark on the
 * designated timestamp itself, because that is finer than a millisecond.
 *
 * @param position the index of the designated timestamp among the columns
 */
record Rowtime(String name, Column timestamp, int position) {
  private static final String WATERMARK = "SOURCE_WATERMARK()";

  static Rowtime of(String wanted, List<Column> columns, Column timestamp) {
    return columns.stream().anyMatch(column -> column.getName().equalsIgnoreCase(wanted))
        ? of("_" + wanted, columns, timestamp)
        : new Rowtime(wanted, timestamp, columns.indexOf(timestamp));
  }

  /** Whether this is a rowtime column that a catalog added and that {@code LIKE} has copied. */
  static boolean isCopy(Column column, ResolvedSchema schema) {
    return column instanceof Column.ComputedColumn computed
        && computed
            .getExpression()
            .asSummaryString()
            .matches("CAST\\(`.*` AS TIMESTAMP(_LTZ)?\\(3\\)\\)")
        && schema.getWatermarkSpecs().stream()
            .anyMatch(
                watermark ->
                    watermark.getRowtimeAttribute().equals(column.getName())
                        && watermark.getWatermarkExpression().asSummaryString().equals(WATERMARK));
  }

  void addTo(Schema.Builder schema) {
    String cast =
        "CAST(`%s` AS %s(3))"
            .formatted(
                timestamp.getName().replace("`", "``"),
                isInstant() ? "TIMESTAMP_LTZ" : "TIMESTAMP");
    schema.columnByExpression(name, cast).watermark(name, WATERMARK);
  }

  /**
   * Returns the column for a table without the watermark. It keeps the rowtime type, because the
   * query has already been validated with that type.
   */
  Column withoutWatermark() {
    boolean nullable = timestamp.getDataType().getLogicalType().isNullable();
    DataType type =
        new AtomicDataType(
            isInstant()
                ? new LocalZonedTimestampType(nullable, TimestampKind.ROWTIME, 3)
                : new TimestampType(nullable, TimestampKind.ROWTIME, 3));
    var field =
        new FieldReferenceExpression(timestamp.getName(), timestamp.getDataType(), 0, position);
    return Column.computed(
        name,
        CallExpression.permanent(
            BuiltInFunctionDefinitions.CAST,
            List.of(field, new TypeLiteralExpression(type)),
            type));
  }

  private boolean isInstant() {
    return timestamp
        .getDataType()
        .getLogicalType()
        .is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
  }
}
