package io.qwp.flink.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/**
 * Collects ids in operator state, so that they show exactly what the source emitted up to each
 * checkpoint. It can slow down and fail on purpose, so that a failure follows a checkpoint in the
 * middle of a read.
 */
final class Collected extends RichMapFunction<Long, Long>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1L;
  private static final Map<UUID, Shared> SHARED = new ConcurrentHashMap<>();

  private final UUID key = UUID.randomUUID();
  private transient ListState<long[]> state;
  private transient List<Long> ids;
  private transient int restoredIds;
  private transient long checkpointWithNewIds;

  private static final class Shared {
    final Map<Integer, List<Long>> ids = new ConcurrentHashMap<>();
    final AtomicInteger failuresLeft = new AtomicInteger();
    volatile boolean crawling;
  }

  Collected() {
    SHARED.put(key, new Shared());
  }

  /** Fails the given number of times, each time after a checkpoint that holds new ids. */
  Collected failing(int times) {
    SHARED.get(key).failuresLeft.set(times);
    return this;
  }

  void crawl(boolean crawling) {
    SHARED.get(key).crawling = crawling;
  }

  int failuresLeft() {
    return SHARED.get(key).failuresLeft.get();
  }

  int subtasks() {
    return SHARED.get(key).ids.size();
  }

  /** Forgets the subtasks of a job that has ended, before another restores their state. */
  void forget() {
    SHARED.get(key).ids.clear();
  }

  /** The ids of all subtasks, sorted. */
  long[] ids() {
    LongStream.Builder all = LongStream.builder();
    SHARED.get(key).ids.values().forEach(ids -> List.copyOf(ids).forEach(all::add));
    return all.build().sorted().toArray();
  }

  @Override
  public Long map(Long id) {
    Shared shared = SHARED.get(key);
    ids.add(id);
    if ((shared.crawling || shared.failuresLeft.get() > 0) && id % 16 == 0) {
      LockSupport.parkNanos(2_000_000);
    }
    return id;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>(
                    "ids", PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO));
    ids = Collections.synchronizedList(new ArrayList<>());
    state.get().forEach(part -> LongStream.of(part).forEach(ids::add));
    restoredIds = ids.size();
    SHARED.get(key).ids.put(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), ids);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    state.update(List.of(ids.stream().mapToLong(Long::longValue).toArray()));
    if (checkpointWithNewIds == 0 && ids.size() > restoredIds) {
      checkpointWithNewIds = context.getCheckpointId();
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    if (checkpointWithNewIds > 0
        && checkpointId >= checkpointWithNewIds
        && SHARED.get(key).failuresLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      throw new IllegalStateException("failing on purpose");
    }
  }
}
