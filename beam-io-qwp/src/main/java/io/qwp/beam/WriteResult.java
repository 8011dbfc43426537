package io.qwp.beam;

import io.qwp.beam.internal.write.Failures;
import io.qwp.beam.internal.write.WriteSteps;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;

/** What a {@link QwpIO.Write} emits, in the windows of its input. */
public final class WriteResult implements POutput {
  /** The field of a failure that holds the row. It is null if the server rejected the row. */
  public static final String FAILED_ROW = Failures.FAILED_ROW;

  /** The field of a failure that names the column and the value, or quotes the server. */
  public static final String ERROR_MESSAGE = Failures.ERROR_MESSAGE;

  /** The field of a failure that names the table that the row was meant for. */
  public static final String TABLE = Failures.TABLE;

  /** The field of a failure that holds the row's values as a JSON object. It is never null. */
  public static final String JSON = Failures.JSON;

  private final PCollectionTuple outputs;
  private final boolean keepsBadRows;

  WriteResult(PCollectionTuple outputs, boolean keepsBadRows) {
    this.outputs = outputs;
    this.keepsBadRows = keepsBadRows;
  }

  /**
   * How many rows each bundle stored in each window. A count is emitted only after its rows are in
   * their table, so this is the signal for {@link org.apache.beam.sdk.transforms.Wait#on}.
   */
  public PCollection<Long> getRowCounts() {
    return outputs.get(WriteSteps.STORED);
  }

  /**
   * The rows that could not be stored, with the fields {@value #FAILED_ROW}, {@value
   * #ERROR_MESSAGE}, {@value #TABLE} and {@value #JSON}.
   *
   * @throws IllegalStateException if a bad row fails the pipeline, as it does by default
   */
  public PCollection<Row> getFailedRows() {
    if (!keepsBadRows) {
      throw new IllegalStateException(
          "A bad row fails this write. To get it instead, use withFailedRows().");
    }
    return outputs.get(WriteSteps.FAILED);
  }

  @Override
  public Pipeline getPipeline() {
    return outputs.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return outputs.expand();
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
