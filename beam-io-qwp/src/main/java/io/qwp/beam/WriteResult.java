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

/**
 * The outputs of a {@link QwpIO.Write}: row counts, and optionally the rows that could not be
 * stored. Both are in the windows of the write's input.
 */
public final class WriteResult implements POutput {
  /**
   * The name of the failure field that holds the original row. The field is null if the server
   * rejected the row, and not the connector's own checks.
   */
  public static final String FAILED_ROW = Failures.FAILED_ROW;

  /**
   * The name of the failure field that explains the failure. It names the column and the value, or
   * quotes the server.
   */
  public static final String ERROR_MESSAGE = Failures.ERROR_MESSAGE;

  /** The name of the failure field that holds the name of the row's target table. */
  public static final String TABLE = Failures.TABLE;

  /**
   * The name of the failure field that holds the row's values as a JSON object, with one key for
   * each column. The field is never null.
   */
  public static final String JSON = Failures.JSON;

  private final PCollectionTuple outputs;
  private final boolean keepsBadRows;

  WriteResult(PCollectionTuple outputs, boolean keepsBadRows) {
    this.outputs = outputs;
    this.keepsBadRows = keepsBadRows;
  }

  /**
   * Returns the number of rows that each bundle stored in each window. A count is emitted only
   * after its rows are committed to their table, so pass this collection to {@link
   * org.apache.beam.sdk.transforms.Wait#on} to run a step after the write.
   */
  public PCollection<Long> getRowCounts() {
    return outputs.get(WriteSteps.STORED);
  }

  /**
   * Returns the rows that could not be stored, with the fields {@value #FAILED_ROW}, {@value
   * #ERROR_MESSAGE}, {@value #TABLE} and {@value #JSON}.
   *
   * @throws IllegalStateException if the write does not keep bad rows; see {@link
   *     QwpIO.Write#withFailedRows}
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
