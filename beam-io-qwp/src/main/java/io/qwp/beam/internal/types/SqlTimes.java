package io.qwp.beam.internal.types;

import java.time.Duration;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/**
 * Helps reads that feed Beam SQL. Beam SQL computes in milliseconds, and its own error for a more
 * precise time does not say what to do.
 */
public final class SqlTimes {
  /** Beam SQL is an optional dependency, so its steps are identified by their package name. */
  private static final String SQL_PACKAGE = "org.apache.beam.sdk.extensions.sql.";

  private SqlTimes() {}

  /**
   * Returns the schema with DATETIME in place of every time type that is more precise than a
   * millisecond.
   */
  public static Schema inMillis(Schema schema) {
    return schema.getFields().stream()
        .map(
            field ->
                isFine(field)
                    ? field.withType(
                        FieldType.DATETIME.withNullable(Nullability.allowsNull(field.getType())))
                    : field)
        .collect(Schema.toSchema());
  }

  /**
   * Throws {@link IllegalArgumentException} if a Beam SQL step accesses a field of these rows that
   * is more precise than a millisecond.
   */
  public static void check(PCollection<?> rows) {
    rows.getPipeline()
        .traverseTopologically(
            new Pipeline.PipelineVisitor.Defaults() {
              @Override
              public void visitPrimitiveTransform(TransformHierarchy.Node node) {
                if (node.getTransform() instanceof ParDo.MultiOutput<?, ?> step
                    && step.getFn().getClass().getName().startsWith(SQL_PACKAGE)
                    && node.getInputs().containsValue(rows)) {
                  ParDo.getDoFnSchemaInformation(step.getFn(), rows)
                      .getFieldAccessDescriptor()
                      .fieldIdsAccessed()
                      .forEach(field -> check(rows.getSchema().getField(field)));
                }
              }
            });
  }

  private static void check(Field field) {
    if (isFine(field)) {
      throw new IllegalArgumentException(
          ("Beam SQL computes in milliseconds, but uses column '%s', which is finer. Have the times"
                  + " cut with QwpIO.read().withMillisecondTimes(), or leave the column out of the"
                  + " statement.")
              .formatted(field.getName()));
    }
  }

  private static boolean isFine(Field field) {
    TimeType time = TimeType.of(field.getType());
    return time != null && time.resolution().compareTo(Duration.ofMillis(1)) < 0;
  }
}
