package io.qwp.flink.table.sink;

import io.qwp.flink.common.FlinkCaller;
import java.util.List;
import org.apache.flink.api.common.io.FinalizeOnMaster;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.ValidationException;

/**
 * The operators that take a {@link StagedWrite} through its steps. The last step runs in an output
 * format, because that is the only hook which Flink calls after every task has finished and which
 * can still fail the job.
 */
final class StagingTopology {
  private StagingTopology() {}

  /**
   * Creates the staging table, and appends the operators to a stream that ends when the sink's
   * writers end.
   */
  @SuppressWarnings("deprecation") // Only an output format is called on the JobManager.
  static <T> void addTo(DataStream<T> written, StagedWrite write) {
    refuseEndlessInput(written, write);
    // The table is created now, because a batch job may start its writers before the operators
    // below exist.
    if (!FlinkCaller.isExplaining()) {
      write.begin();
    }
    written
        .global()
        .transform("End of input", Types.VOID, new EndOfInput<>(write))
        .forceNonParallel()
        .writeUsingOutputFormat(new LastStep(write))
        .name("Publish " + write.targetName())
        .setParallelism(1);
  }

  private static void refuseEndlessInput(DataStream<?> written, StagedWrite write) {
    if (written.getTransformation().getTransitivePredecessors().stream()
        .anyMatch(
            step ->
                step instanceof SourceTransformation<?, ?, ?> source
                    && source.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED)) {
      throw new ValidationException(
          "Table '%s' would change only when the job ends, and this query never ends. Read a bounded input, or %s."
              .formatted(
                  write.targetName(),
                  switch (write.purpose()) {
                    case OVERWRITE -> "use INSERT INTO";
                    case REPLACE ->
                        "run DROP TABLE first, and then a CREATE TABLE AS that is not atomic";
                    case CREATE, CREATE_IF_ABSENT ->
                        "set 'table.rtas-ctas.atomicity-enabled' = 'false'";
                  }));
    }
  }

  /**
   * Records that the staging table was written by one job, from the start of the input to its end.
   */
  private static final class EndOfInput<T> extends AbstractStreamOperator<Void>
      implements OneInputStreamOperator<T, Void>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final StagedWrite write;

    EndOfInput(StagedWrite write) {
      this.write = write;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
      ListState<String> state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("staging-table-v1", Types.STRING));
      for (String earlier : state.get()) {
        if (!earlier.equals(write.stagingTable())) {
          throw new SuppressRestartsException(
              new IllegalStateException(
                  "A statement that replaces table '%s' cannot resume from another job's state. The table is unchanged. Run the statement again, without a savepoint."
                      .formatted(write.targetName())));
        }
      }
      state.update(List.of(write.stagingTable()));
    }

    @Override
    public void processElement(StreamRecord<T> element) {}

    @Override
    public void endInput() {
      write.markComplete();
    }
  }

  /** Publishes the staged rows on the JobManager. It receives no records. */
  private record LastStep(StagedWrite write) implements OutputFormat<Void>, FinalizeOnMaster {

    /**
     * Suppresses restarts, because the step has already retried through outages and a restart would
     * not help.
     */
    @Override
    public void finalizeGlobal(FinalizationContext context) {
      try {
        write.finish();
      } catch (RuntimeException e) {
        throw new SuppressRestartsException(e);
      }
    }

    @Override
    public void configure(Configuration parameters) {}

    @Override
    public void open(InitializationContext context) {}

    @Override
    public void writeRecord(Void record) {}

    @Override
    public void close() {}
  }
}
