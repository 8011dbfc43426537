package io.qwp.client.table.scan.internal.query;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with standard SQL's meaning. A sum arrives as a decimal that cannot overflow.
 *
 * @param column null counts rows
 */
public record Aggregate(Function function, @Nullable String column) {
  private static final ColumnType SUM_TYPE = ColumnType.decimal(38, 0);

  /** What is computed. */
  public enum Function {
    COUNT,
    MIN,
    MAX,
    SUM
  }

  /**
   * Empty where QuestDB's answer could differ. That is so for floating-point numbers, whose sums
   * depend on the order and whose infinities it takes for NULL.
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
        // The extreme of no rows is NULL, which BYTE and SHORT lack.
        ColumnType result = type.isNullable() ? type : ColumnType.INT;
        yield ordered ? output(alias, result, function + "(" + name + ")") : Optional.empty();
      }
      // A sum of longs that passes through the minimum would turn NULL.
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
