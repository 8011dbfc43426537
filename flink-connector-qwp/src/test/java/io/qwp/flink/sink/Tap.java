package io.qwp.flink.sink;

import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.util.IteratorSourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.util.NumberSequenceIterator;

/**
 * A source of the ids from 0 that a test lets out bit by bit, and through which it causes faults.
 */
final class Tap implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Map<UUID, Controls> CONTROLS = new ConcurrentHashMap<>();

  private static final class Controls {
    final AtomicBoolean crash = new AtomicBoolean();
    final AtomicBoolean decline = new AtomicBoolean();
    volatile long limit = 1;
    volatile long position;
  }

  private final UUID id = UUID.randomUUID();

  private Controls controls() {
    return CONTROLS.computeIfAbsent(id, key -> new Controls());
  }

  /** The stream ends after {@code count} ids. The first flows without being let out. */
  DataStream<Long> stream(StreamExecutionEnvironment env, long count) {
    return env.fromSource(new Source(this, count), WatermarkStrategy.noWatermarks(), "tap")
        .uid("tap")
        .setParallelism(1)
        .transform("decliner", Types.LONG, new Decliner(this))
        .uid("decliner")
        .setParallelism(1);
  }

  /** Lets out the ids below the limit. */
  void open(long limit) {
    controls().limit = limit;
  }

  /** As {@link #open}, and waits until the source has emitted them. */
  void pour(long limit) {
    open(limit);
    SinkCluster.await().until(() -> controls().position == limit);
  }

  /** Fails the task once. */
  void crash() {
    controls().crash.set(true);
    SinkCluster.await().until(() -> !controls().crash.get());
  }

  /** Fails the asynchronous part of the next checkpoint, by when a chained sink has prepared. */
  void declineNextCheckpoint() {
    controls().decline.set(true);
  }

  private static final class Source extends NumberSequenceSource {
    private static final long serialVersionUID = 1L;

    private final Tap tap;

    Source(Tap tap, long count) {
      super(0, count - 1);
      this.tap = tap;
    }

    @Override
    public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
      Controls controls = tap.controls();
      return new IteratorSourceReader<Long, NumberSequenceIterator, NumberSequenceSplit>(context) {
        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
          if (controls.crash.get()) {
            controls.position = 0;
            controls.crash.set(false);
            throw new IllegalStateException("crash on purpose");
          }
          if (iterator != null && iterator.getCurrent() >= controls.limit) {
            controls.position = iterator.getCurrent();
            LockSupport.parkNanos(1_000_000);
            return InputStatus.MORE_AVAILABLE;
          }
          return super.pollNext(output);
        }
      };
    }
  }

  private static final class Decliner extends StreamMap<Long, Long> {
    private static final long serialVersionUID = 1L;

    private final Tap tap;

    Decliner(Tap tap) {
      super(id -> id);
      this.tap = tap;
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
        long checkpoint, long time, CheckpointOptions options, CheckpointStreamFactory storage)
        throws Exception {
      OperatorSnapshotFutures futures = super.snapshotState(checkpoint, time, options, storage);
      if (tap.controls().decline.getAndSet(false)) {
        futures.setOperatorStateRawFuture(
            new FutureTask<>(
                () -> {
                  throw new IOException("declined on purpose");
                }));
      }
      return futures;
    }
  }
}
