package io.qwp.flink.sink.internal;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;

/**
 * Avoids Flink's copy of each record on its way to the writer. Without object reuse, Flink copies
 * records between chained operators with the serializer of the receiver's input. The writer neither
 * keeps nor changes a record, so its input gets a serializer that does not copy. No other operator
 * is affected.
 */
@Internal
public final class UncopiedInput {
  private UncopiedInput() {}

  /** The same stream, through a step that has a type of its own and adds no operator. */
  @SuppressWarnings("NullAway") // With no partitioner, the edge keeps the one that it would have.
  public static <T> DataStream<T> of(DataStream<T> input) {
    PartitionTransformation<T> edge =
        new PartitionTransformation<>(input.getTransformation(), null);
    edge.setOutputType(new UncopiedType<>(input.getType()));
    return new DataStream<>(input.getExecutionEnvironment(), edge);
  }

  /** A serializer that does copy, for the few records that the writer holds back. */
  static <T> TypeSerializer<T> copier(WriterInitContext context) {
    TypeSerializer<T> input = context.createInputSerializer();
    return input instanceof UncopiedSerializer<T> uncopied ? uncopied.delegate() : input;
  }
}
