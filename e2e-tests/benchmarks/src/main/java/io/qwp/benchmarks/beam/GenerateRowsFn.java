package io.qwp.benchmarks.beam;

import io.qwp.benchmarks.Numbers;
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
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Keys;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Emits a block of the trial's rows for each element. */
final class GenerateRowsFn extends DoFn<Long, Row> {
  private static final long serialVersionUID = 1L;

  private final Shape shape;
  private final Schema schema;
  private final int rows;
  private final int blockRows;

  private GenerateRowsFn(Trial trial, int blockRows) {
    this.shape = trial.shape();
    this.schema = schema(shape);
    this.rows = trial.rows();
    this.blockRows = blockRows;
  }

  /** Generates rows in bundles that are large enough to fill a JDBC batch. */
  static PCollection<Row> inLargeBundles(Pipeline pipeline, Trial trial) {
    GenerateRowsFn fn = new GenerateRowsFn(trial, 1000);
    return fn.blocks(pipeline).apply(ParDo.of(fn)).setRowSchema(fn.schema);
  }

  /**
   * Generates ten rows in each bundle, using the fact that the direct runner gives each key its own
   * bundle.
   */
  static PCollection<Row> inTinyBundles(Pipeline pipeline, Trial trial) {
    GenerateRowsFn fn = new GenerateRowsFn(trial, 10);
    return fn.blocks(pipeline)
        .apply(WithKeys.of((Long block) -> block).withKeyType(TypeDescriptors.longs()))
        .apply(GroupByKey.create())
        .apply(Keys.create())
        .apply(ParDo.of(fn))
        .setRowSchema(fn.schema);
  }

  private PCollection<Long> blocks(Pipeline pipeline) {
    return pipeline.apply(GenerateSequence.from(0).to((rows + blockRows - 1L) / blockRows));
  }

  static Schema schema(Shape shape) {
    return values(shape).addLogicalTypeField(Shape.TIMESTAMP, SqlTypes.TIMESTAMP).build();
  }

  /** The fields before the timestamp. */
  static Schema.Builder values(Shape shape) {
    FieldType numberType = shape.numbers() == Numbers.LONG ? FieldType.INT64 : FieldType.DOUBLE;
    Schema.Builder schema = Schema.builder();
    shape.symbolColumns().forEach(schema::addStringField);
    shape
        .numberColumns()
        .forEach(name -> schema.addField(name, numberType.withNullable(shape == Shape.NULLS)));
    return schema;
  }

  @ProcessElement
  public void emit(ProcessContext context) {
    int symbols = shape.symbolColumns().size();
    int numbers = shape.numberColumns().size();
    long start = context.element() * blockRows;
    for (long row = start; row < Math.min(rows, start + blockRows); row++) {
      Object[] values = new Object[symbols + numbers + 1];
      for (int column = 0; column < symbols; column++) {
        values[column] = shape.symbol(column, row);
      }
      for (int column = 0; column < numbers; column++) {
        if (shape.numbers() == Numbers.LONG) {
          values[symbols + column] = Numbers.longValue(column, row);
        } else if (!shape.isNull(column, row)) {
          values[symbols + column] = Numbers.doubleValue(column, row);
        }
      }
      values[symbols + numbers] = Instant.EPOCH.plus(shape.micros(row), ChronoUnit.MICROS);
      context.output(Row.withSchema(schema).attachValues(values));
    }
  }
}
