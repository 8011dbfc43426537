package io.qwp.flink.table.source;

import io.qwp.client.table.scan.internal.query.Aggregate;
import io.qwp.client.table.scan.internal.query.Aggregate.Function;
import java.util.Optional;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Recognises the aggregates that QuestDB can compute for Flink. */
final class Aggregates {
  /** The planner's classes are hidden from connectors, so they have to be recognised by name. */
  private static final String BUILT_IN = "org.apache.flink.table.planner.functions.aggfunctions.";

  private Aggregates() {}

  static Optional<Aggregate> of(AggregateExpression call) {
    if (call.isDistinct() || call.getFilterExpression().isPresent() || call.getArgs().size() > 1) {
      return Optional.empty();
    }
    String function = call.getFunctionDefinition().getClass().getName();
    if (function.equals(BUILT_IN + "Count1AggFunction")) {
      return Optional.of(new Aggregate(Function.COUNT, null));
    }
    return call.getArgs().stream()
        .findFirst()
        .flatMap(
            column ->
                function(function, column).map(known -> new Aggregate(known, column.getName())));
  }

  private static Optional<Function> function(String name, FieldReferenceExpression column) {
    LogicalType type = column.getOutputDataType().getLogicalType();
    boolean ordered = type.isAnyOf(LogicalTypeFamily.EXACT_NUMERIC, LogicalTypeFamily.DATETIME);
    if (name.equals(BUILT_IN + "CountAggFunction")) {
      return Optional.of(Function.COUNT);
    } else if (name.startsWith(BUILT_IN + "MinAggFunction$") && ordered) {
      return Optional.of(Function.MIN);
    } else if (name.startsWith(BUILT_IN + "MaxAggFunction$") && ordered) {
      return Optional.of(Function.MAX);
    } else if (name.startsWith(BUILT_IN + "SumAggFunction$")
        && type.is(LogicalTypeFamily.INTEGER_NUMERIC)) {
      return Optional.of(Function.SUM);
    }
    return Optional.empty();
  }
}
