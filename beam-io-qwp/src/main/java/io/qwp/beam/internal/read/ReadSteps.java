package io.qwp.beam.internal.read;

import io.qwp.beam.internal.types.RecordRows;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * Builds the steps of a read. One step plans time ranges, the runner spreads those over its
 * workers, each range is read in chunks, and a last step emits the rows of each chunk.
 */
public final class ReadSteps {
  private ReadSteps() {}

  /**
   * Returns the coder of the output elements, which also provides their schema and converts rows to
   * them.
   */
  @SuppressWarnings("unchecked") // T is Row when no class is given.
  private static <T> SchemaCoder<T> outputCoder(
      Pipeline pipeline, ReadSettings settings, @Nullable Class<T> type) {
    settings.check();
    if (type == null) {
      return (SchemaCoder<T>) RowCoder.of(settings.outputSchema());
    }
    if (settings.schema != null || !settings.columns.isEmpty()) {
      throw new IllegalArgumentException(
          "The fields of %s choose the columns, so withColumns() and withSchema() do not apply."
              .formatted(type.getName()));
    }
    try {
      return pipeline.getSchemaRegistry().getSchemaCoder(type);
    } catch (NoSuchSchemaException e) {
      if (type.isRecord()) {
        return RecordRows.coderOf(type);
      }
      throw new IllegalArgumentException(
          type.getName() + " has no schema. Make it a record, or give it a @DefaultSchema.", e);
    }
  }

  /**
   * Builds the steps of {@code QwpIO.readAll()}.
   *
   * @param parameters gives an element's bind values, or is null to bind the element's fields
   * @param type the class of the output elements, or null for rows
   */
  public static <InputT, T> PCollection<T> queryForEach(
      PCollection<InputT> input,
      ReadSettings settings,
      @Nullable SerializableFunction<InputT, List<?>> parameters,
      @Nullable Class<T> type) {
    SchemaCoder<T> coder = outputCoder(input.getPipeline(), settings, type);
    SerializableFunction<InputT, List<?>> binds =
        parameters != null ? parameters : QueryFn.defaultParameters(input);
    return input
        .apply(
            "Query",
            ParDo.of(new QueryFn<>(settings, coder.getSchema(), binds, coder.getFromRowFunction())))
        .setCoder(coder);
  }

  /**
   * Builds the steps of {@code QwpIO.read()}.
   *
   * @param type the class of the output elements, or null for rows
   */
  public static <T> PCollection<T> read(
      PBegin begin, ReadSettings settings, @Nullable Class<T> type) {
    SchemaCoder<T> coder = outputCoder(begin.getPipeline(), settings, type);
    Schema schema = coder.getSchema();
    PCollectionTuple plan =
        begin
            .apply(Impulse.create())
            .apply(
                "Plan",
                ParDo.of(new PlanFn(settings, schema))
                    .withOutputTags(
                        PlanFn.RANGES, TupleTagList.of(PlanFn.TAIL).and(PlanFn.HISTORY)));
    PCollection<TailState> tail = plan.get(PlanFn.TAIL).setCoder(new TailState.StateCoder());
    PCollection<TailState> history = plan.get(PlanFn.HISTORY).setCoder(tail.getCoder());
    Coder<RowChunk> chunkCoder = new RowChunk.ChunkCoder(schema);
    PCollection<RowChunk> chunks =
        plan.get(PlanFn.RANGES)
            .setCoder(new RangeCoder())
            .apply("Read ranges", ParDo.of(new ReadRangeFn(settings, schema)))
            .setCoder(chunkCoder);
    if (settings.continuous) {
      PCollectionTuple read =
          history.apply(
              "Read history",
              ParDo.of(new HistoryFn(settings, schema))
                  .withOutputTags(HistoryFn.ROWS, TupleTagList.of(HistoryFn.READ)));
      PCollection<RowChunk> later =
          gather(tail, read.get(HistoryFn.READ).setCoder(tail.getCoder()))
              .apply("Adopt history", ParDo.of(new AdoptHistoryFn(settings, schema)))
              .setCoder(tail.getCoder())
              .apply("Follow", ParDo.of(new TailFn(settings, schema)))
              .setCoder(chunkCoder);
      chunks =
          PCollectionList.of(chunks)
              .and(read.get(HistoryFn.ROWS).setCoder(chunkCoder))
              .and(later)
              .apply(Flatten.pCollections());
    }
    return chunks
        .apply("Emit rows", ParDo.of(new RowChunk.Unpack<>(coder.getFromRowFunction())))
        .setCoder(coder);
  }

  /**
   * Groups the tail with all of its historical ranges, which makes it wait until they are read. The
   * group keeps the earliest timestamp, because the default would advance the watermark to the end
   * of time.
   */
  private static PCollection<KV<Integer, Iterable<TailState>>> gather(
      PCollection<TailState> tail, PCollection<TailState> history) {
    return PCollectionList.of(tail)
        .and(history)
        .apply("Tail and history", Flatten.pCollections())
        .apply("One key", WithKeys.of(0))
        .setCoder(KvCoder.of(VarIntCoder.of(), tail.getCoder()))
        .apply(
            "Keep the timestamp",
            Window.<KV<Integer, TailState>>configure()
                .withTimestampCombiner(TimestampCombiner.EARLIEST))
        .apply("Await history", GroupByKey.create())
        .apply(
            "Default timestamps",
            Window.<KV<Integer, Iterable<TailState>>>configure()
                .withTimestampCombiner(TimestampCombiner.END_OF_WINDOW));
  }
}
