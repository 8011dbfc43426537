package io.qwp.flink.sink.internal;

import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.jspecify.annotations.Nullable;

/** Sends all changes to a key to one subtask, whose logs then put them in order. */
@Internal
public final class KeyPartitioning {
  private KeyPartitioning() {}

  public static <T> DataStream<T> apply(DataStream<T> input, Sink<T> sink, WriteSpec<T> spec) {
    if (spec.shape().identityFields().isEmpty() || runsAsOneTask(input, sink)) {
      return input;
    }
    // Partition without keying the stream: in batch mode Flink sorts a keyed stream, and the
    // sort is not stable.
    return new DataStream<>(
        input.getExecutionEnvironment(),
        input.keyBy(new KeyHash<>(spec), Types.INT).getTransformation());
  }

  private static <T> boolean runsAsOneTask(DataStream<T> input, Sink<T> sink) {
    List<Transformation<?>> uses = usesOf(sink, input);
    return input.getParallelism() == 1
        && !uses.isEmpty()
        && uses.stream().allMatch(use -> use.getParallelism() == 1);
  }

  /**
   * Finds the sink's transformations in the job graph, as Flink does not tell a sink its
   * parallelism or uid.
   */
  static List<Transformation<?>> usesOf(Sink<?> sink, DataStream<?> input) {
    return input.getExecutionEnvironment().getTransformations().stream()
        .filter(t -> t instanceof SinkTransformation<?, ?> use && sink.equals(use.getSink()))
        .toList();
  }

  private static final class KeyHash<T> implements KeySelector<T, Integer> {
    private static final long serialVersionUID = 1L;

    private final WriteSpec<T> spec;
    private transient @Nullable ToIntFunction<T> hasher;

    KeyHash(WriteSpec<T> spec) {
      this.spec = spec;
    }

    @Override
    public Integer getKey(T element) {
      if (hasher == null) {
        hasher = spec.newKeyHasher();
      }
      return hasher.applyAsInt(element);
    }
  }
}
