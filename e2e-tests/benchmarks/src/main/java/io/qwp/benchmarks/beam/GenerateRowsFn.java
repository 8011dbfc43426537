package io.qwp.benchmarks.beam;

import io.qwp.benchmarks.Shape;
import io.qwp.benchmarks.Trial;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** Emits the trial's rows in blocks, so that bundles are large enough to fill a JDBC batch. */
final class GenerateRowsFn extends DoFn<Long, Row> {
  private static final long serialVersionUID = 1L;
  private static final int BLOCK_ROWS = 1000;

  private final Shape shape;
  private final Schema schema;
  private final int rows;

  private GenerateRowsFn(Shape shape, int rows) {
    this.shape = shape;
    this.schema = schema(shape);
    this.rows = rows;
  }

  static PCollection<Row> generate(Pipeline pipeline, Trial trial) {
    GenerateRowsFn fn = new GenerateRowsFn(trial.shape(), trial.rows());
    long blocks = (trial.rows() + BLOCK_ROWS - 1L) / BLOCK_ROWS;
    return pipeline
        .apply(GenerateSequence.from(0).to(blocks))
        .apply(ParDo.of(fn))
        .setRowSchema(fn.schema);
  }

  static Schema schema(Shape shape) {
    Schema.Builder schema = Schema.builder();
    shape.symbolColumns().forEach(schema::addStringField);
    shape
        .numberColumns()
        .forEach(
            name -> schema.addField(name, shape.hasDoubles() ? FieldType.DOUBLE : FieldType.INT64));
    return schema.addLogicalTypeField(Shape.TIMESTAMP, SqlTypes.TIMESTAMP).build();
  }

  @ProcessElement
  public void emit(ProcessContext context) {
    int symbols = shape.symbolColumns().size();
    int numbers = shape.numberColumns().size();
    long start = context.element() * BLOCK_ROWS;
    for (long row = start; row < Math.min(rows, start + BLOCK_ROWS); row++) {
      Object[] values = new Object[symbols + numbers + 1];
      for (int column = 0; column < symbols; column++) {
        values[column] = shape.symbol(column, row);
      }
      for (int column = 0; column < numbers; column++) {
        if (shape.hasDoubles()) {
          values[symbols + column] = shape.doubleValue(column, row);
        } else {
          values[symbols + column] = shape.longValue(column, row);
        }
      }
      values[symbols + numbers] = Instant.EPOCH.plus(shape.micros(row), ChronoUnit.MICROS);
      context.output(Row.withSchema(schema).attachValues(values));
    }
  }
}
