package io.qwp.flink.table.source;

import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.types.DataType;

/**
 * A table source that also offers aggregate pushdown. This is a class of its own because the offer
 * alone makes Flink's planner fail on some queries that only count computed values, before it asks
 * the source anything. A session must therefore be able to withdraw the offer.
 */
final class AggregatingTableSource extends QwpTableSource implements SupportsAggregatePushDown {
  /** Flink 1.20's own switch. Flink 2 has removed it, so the connector reads it instead. */
  static final ConfigOption<Boolean> ENABLED =
      ConfigOptions.key("table.optimizer.source.aggregate-pushdown-enabled")
          .booleanType()
          .defaultValue(true);

  AggregatingTableSource(QwpTableSource source) {
    super(source);
  }

  @Override
  public boolean applyAggregates(
      List<int[]> groupingSets, List<AggregateExpression> calls, DataType produced) {
    return aggregate(groupingSets, calls, produced);
  }

  @Override
  public DynamicTableSource copy() {
    return new AggregatingTableSource(this);
  }
}
