package io.qwp.flink.table.source;

import static org.apache.flink.table.factories.FactoryUtil.SOURCE_IDLE_TIMEOUT;
import static org.apache.flink.table.factories.FactoryUtil.WATERMARK_ALIGNMENT_GROUP;
import static org.apache.flink.table.factories.FactoryUtil.WATERMARK_ALIGNMENT_MAX_DRIFT;
import static org.apache.flink.table.factories.FactoryUtil.WATERMARK_ALIGNMENT_UPDATE_INTERVAL;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.data.RowData;

/**
 * Builds the strategy for {@code SOURCE_WATERMARK()}, for which Flink leaves idleness and alignment
 * to the connector.
 */
final class SourceWatermarks {
  private SourceWatermarks() {}

  static WatermarkStrategy<RowData> strategy(ReadableConfig options) {
    WatermarkStrategy<RowData> strategy = WatermarkStrategy.noWatermarks();
    Duration idleTimeout = options.getOptional(SOURCE_IDLE_TIMEOUT).orElse(Duration.ZERO);
    if (!idleTimeout.isZero()) {
      strategy = context -> new IdleWithoutRows(context.getInputActivityClock(), idleTimeout);
    }
    if (options.getOptional(WATERMARK_ALIGNMENT_GROUP).isPresent()) {
      strategy =
          strategy.withWatermarkAlignment(
              options.get(WATERMARK_ALIGNMENT_GROUP),
              options.get(WATERMARK_ALIGNMENT_MAX_DRIFT),
              options.get(WATERMARK_ALIGNMENT_UPDATE_INTERVAL));
    }
    return strategy;
  }
}
