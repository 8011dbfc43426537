package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.types.QwpType;
import java.io.Serializable;

/** One column of a scan's result, and the expression that selects it. */
record Output(Column column, String expression) implements Serializable {
  private static final int SMALLEST_SENT_PRECISION = 10;

  /**
   * Selects a column, with a cast if the server would otherwise refuse its type or send its NULL as
   * a value.
   */
  static Output of(Column column) {
    String name = Sql.identifier(column.name());
    return sentAs(column.type()).equals(column.type())
        ? new Output(column, name)
        : computed(column, name);
  }

  static Output computed(Column column, String expression) {
    return new Output(
        column,
        "cast(%s AS %s) %s"
            .formatted(expression, sentAs(column.type()), Sql.identifier(column.name())));
  }

  /**
   * Returns whether a result column of this wire type still matches the type that the scan was
   * planned for.
   */
  boolean accepts(QwpType actual) {
    ColumnType sent = sentAs(column.type());
    if (sent.isText()) {
      return actual == QwpType.SYMBOL || actual == QwpType.VARCHAR;
    }
    return actual == sent.wireType() || (actual.isDecimal() && sent.wireType().isDecimal());
  }

  private static ColumnType sentAs(ColumnType type) {
    return switch (type.kind()) {
      case CHAR -> ColumnType.VARCHAR;
      case OTHER -> ColumnType.STRING;
      case DECIMAL ->
          ColumnType.decimal(Math.max(type.precision(), SMALLEST_SENT_PRECISION), type.scale());
      default -> type;
    };
  }
}
