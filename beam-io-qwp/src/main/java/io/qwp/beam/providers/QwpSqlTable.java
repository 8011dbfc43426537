package io.qwp.beam.providers;

import io.qwp.beam.QwpIO;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.extensions.sql.impl.BeamTableStatistics;
import org.apache.beam.sdk.extensions.sql.meta.BeamSqlTableFilter;
import org.apache.beam.sdk.extensions.sql.meta.ProjectSupport;
import org.apache.beam.sdk.extensions.sql.meta.SchemaBaseBeamTable;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** A QuestDB table in Beam SQL. A read fetches only the columns that the statement uses. */
final class QwpSqlTable extends SchemaBaseBeamTable {
  private static final long serialVersionUID = 1L;

  private final QwpIO.Read<Row> read;
  private final QwpIO.Write<Row> write;
  private final boolean continuous;

  QwpSqlTable(Schema schema, Map<String, String> options) {
    super(schema);
    read = Options.READ.configure(options).withSchema(schema);
    write = Options.WRITE.configure(options);
    continuous = Boolean.parseBoolean(options.getOrDefault(Options.CONTINUOUS, "").strip());
  }

  @Override
  public PCollection.IsBounded isBounded() {
    return continuous ? PCollection.IsBounded.UNBOUNDED : PCollection.IsBounded.BOUNDED;
  }

  @Override
  public BeamTableStatistics getTableStatistics(PipelineOptions options) {
    return continuous ? BeamTableStatistics.UNBOUNDED_UNKNOWN : BeamTableStatistics.BOUNDED_UNKNOWN;
  }

  @Override
  public ProjectSupport supportsProjects() {
    return ProjectSupport.WITH_FIELD_REORDERING;
  }

  @Override
  public PCollection<Row> buildIOReader(PBegin begin) {
    return begin.apply(read);
  }

  @Override
  public PCollection<Row> buildIOReader(
      PBegin begin, BeamSqlTableFilter filter, List<String> fields) {
    return begin.apply(read.withColumns(fields.toArray(String[]::new)));
  }

  /**
   * An INSERT delivers its values in the table's column order but under arbitrary names, so they
   * are given the declared schema first.
   */
  @Override
  public POutput buildIOWriter(PCollection<Row> input) {
    Schema declared = getSchema();
    return input
        .apply(
            MapElements.into(TypeDescriptors.rows())
                .via(row -> Row.withSchema(declared).attachValues(row.getValues())))
        .setRowSchema(declared)
        .apply(write);
  }
}
