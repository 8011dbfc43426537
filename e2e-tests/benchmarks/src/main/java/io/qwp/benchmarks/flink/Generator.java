package io.qwp.benchmarks.flink;

import io.qwp.benchmarks.Trial;
import java.util.function.LongFunction;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** Emits a trial's rows in blocks, and starts its clocks at the first. */
final class Generator<T> implements FlatMapFunction<Long, T> {
  private static final long serialVersionUID = 1L;
  private static final int BLOCK_ROWS = 1000;

  private final SerializableFunction<Trial, LongFunction<T>> factory;
  private transient @Nullable LongFunction<T> rows;

  private Generator(SerializableFunction<Trial, LongFunction<T>> factory) {
    this.factory = factory;
  }

  static <T> DataStream<T> stream(
      StreamExecutionEnvironment env,
      Trial trial,
      int rowsPerSecond,
      TypeInformation<T> type,
      SerializableFunction<Trial, LongFunction<T>> factory) {
    RateLimiterStrategy pace =
        rowsPerSecond == 0
            ? RateLimiterStrategy.noOp()
            : RateLimiterStrategy.perSecond((double) rowsPerSecond / BLOCK_ROWS);
    long blocks = (trial.rows() - 1L) / BLOCK_ROWS + 1;
    return env.fromSource(
            new DataGeneratorSource<>(block -> block, blocks, pace, Types.LONG),
            WatermarkStrategy.noWatermarks(),
            "blocks")
        .flatMap(new Generator<>(factory), type);
  }

  @Override
  public void flatMap(Long tick, Collector<T> out) throws InterruptedException {
    Trial trial = Trial.current();
    if (rows == null) {
      rows = factory.apply(trial);
      trial.startWhenIdle();
    }
    long block = trial.nextBlock();
    long end = Math.min(trial.rows(), (block + 1) * BLOCK_ROWS);
    for (long row = block * BLOCK_ROWS; row < end; row++) {
      out.collect(rows.apply(row));
    }
  }
}
