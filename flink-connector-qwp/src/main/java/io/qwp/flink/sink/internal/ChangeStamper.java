package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.link.ChangeClock;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sets each change's record timestamp to its history time, in microseconds.
 *
 * <p>After a failover or rescaling, a key may move to a machine whose clock is behind. So every
 * subtask starts after the latest time of any subtask at the checkpoint, and after the latest time
 * in the table. That needs union state, which a sink writer cannot have, so this is a separate
 * operator.
 */
@Internal
public final class ChangeStamper<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<T, T> {
  private static final long serialVersionUID = 1L;
  private static final String NAME = "Change times";

  private final WriteSpec<T> spec;
  private transient @Nullable ListState<Long> latestTimes;
  private transient @Nullable ChangeClock<T> clock;

  ChangeStamper(WriteSpec<T> spec) {
    this.spec = spec;
  }

  /** Adds the operator if the sink writes a history. The input is partitioned by key. */
  public static <T> DataStream<T> addTo(
      DataStream<T> input, Sink<T> sink, SinkSettings<T> settings) {
    if (!settings.isHistory()) {
      return input;
    }
    SingleOutputStreamOperator<T> stamped =
        input.transform(NAME, input.getType(), new ChangeStamper<>(settings.spec()));
    ((PhysicalTransformation<T>) stamped.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    // Flink demands a uid of all the sink's operators or of none.
    boolean sinkHasUid =
        KeyPartitioning.usesOf(sink, input).stream().anyMatch(use -> use.getUid() != null);
    return sinkHasUid ? stamped.uid(NAME) : stamped;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    latestTimes =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("latest-change-micros-v1", Types.LONG));
    long latest = ChangeClock.latestStored(spec);
    for (long time : latestTimes.get()) {
      latest = Math.max(latest, time);
    }
    clock =
        new ChangeClock<>(
            spec, latest, () -> getProcessingTimeService().getCurrentProcessingTime() * 1000);
  }

  @Override
  public void processElement(StreamRecord<T> record) {
    record.setTimestamp(Objects.requireNonNull(clock).next(record.getValue()));
    output.collect(record);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    Objects.requireNonNull(latestTimes).update(List.of(Objects.requireNonNull(clock).latest()));
  }
}
