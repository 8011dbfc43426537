package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function with standard SQL semantics. A sum is computed as a decimal, so it cannot
 * overflow.
 *
 * @param column the input column, or null to count rows
 */
public record Aggregate(Function function, @Nullable String column) {
  private static final ColumnType SUM_TYPE = ColumnType.decimal(38, 0);

  /** The aggregate functions that can be pushed down. */
  public enum Function {
    COUNT,
    MIN,
    MAX,
    SUM
  }

  /**
   * Returns the expression to select, or empty if QuestDB's result could differ from standard
   * SQL's. This excludes floating-point columns: their sums depend on row order, and QuestDB treats
   * infinities as NULL.
   */
  Optional<Output> select(Relation relation, String alias) {
    if (column == null) {
      return output(alias, ColumnType.LONG, "count()");
    }
    Column input = relation.column(column);
    ColumnType type = input.type();
    String name = Sql.identifier(input.name());
    boolean integer =
        Steps.of(type).filter(steps -> steps.timeDigits() == 0).isPresent()
            && type.kind() != ColumnType.Kind.DECIMAL;
    boolean ordered = Steps.of(type).isPresent();
    return switch (function) {
      case COUNT ->
          ordered || type.isText()
              ? output(alias, ColumnType.LONG, "count(" + name + ")")
              : Optional.empty();
      case MIN, MAX -> {
        // MIN or MAX of no rows is NULL, which BYTE and SHORT cannot represent.
        ColumnType result = type.isNullable() ? type : ColumnType.INT;
        yield ordered ? output(alias, result, function + "(" + name + ")") : Optional.empty();
      }
      // A LONG sum that reaches Long.MIN_VALUE on the way would become NULL, so sum as a
      // decimal.
      case SUM ->
          integer
              ? output(alias, SUM_TYPE, "sum(cast(" + name + " AS " + SUM_TYPE + "))")
              : Optional.empty();
    };
  }

  private static Optional<Output> output(String alias, ColumnType type, String expression) {
    return Optional.of(Output.computed(new Column(alias, type), expression));
  }
}
