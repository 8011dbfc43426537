package io.qwp.beam.internal.types;

import java.time.Duration;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/** Beam SQL computes in milliseconds, and fails at the first finer time with no way out. */
public final class SqlTimes {
  /** Beam SQL is an optional dependency, so its steps are known by their package. */
  private static final String SQL_PACKAGE = "org.apache.beam.sdk.extensions.sql.";

  private SqlTimes() {}

  /** The schema with DATETIME in place of each finer time. */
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

  /** Throws {@link IllegalArgumentException} if Beam SQL uses a finer time of these rows. */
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
