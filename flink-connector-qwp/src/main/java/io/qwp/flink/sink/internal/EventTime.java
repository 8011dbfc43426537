package io.qwp.flink.sink.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Finds the column that holds a table's event time. */
@Internal
public final class EventTime {
  /** Matches a column, or its cast to a timestamp, as the planner prints them. */
  private static final Pattern SAME_TIME =
      Pattern.compile("`([^`]+)`|CAST\\(`([^`]+)` AS TIMESTAMP[A-Z_ ()0-9]*\\)");

  private EventTime() {}

  /** The watermark's column, or the stored timestamp of which that is only a cast. */
  public static Optional<String> columnOf(ResolvedSchema schema) {
    return schema.getWatermarkSpecs().stream()
        .findFirst()
        .flatMap(watermark -> schema.getColumn(watermark.getRowtimeAttribute()))
        .map(column -> sourceOf(column, schema).orElse(column.getName()));
  }

  private static Optional<String> sourceOf(Column column, ResolvedSchema schema) {
    if (!(column instanceof Column.ComputedColumn computed)) {
      return Optional.empty();
    }
    Matcher cast = SAME_TIME.matcher(sql(computed));
    if (!cast.matches()) {
      return Optional.empty();
    }
    return schema
        .getColumn(cast.group(1) != null ? cast.group(1) : cast.group(2))
        .filter(source -> source.getDataType().getLogicalType().is(LogicalTypeFamily.TIMESTAMP))
        .map(Column::getName);
  }

  private static String sql(Column.ComputedColumn column) {
    try {
      return column.getExpression().asSerializableString();
    } catch (TableException noSql) {
      // Table API expressions may have no SQL form.
      return "";
    }
  }
}
