package io.qwp.beam.internal.lookup;

import static java.util.Objects.requireNonNull;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.types.FieldReader;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.lookup.internal.AsOfSpec;
import io.qwp.client.table.scan.internal.query.Filter;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.schema.internal.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** The settings of a point-in-time lookup. */
public final class LookupSettings extends Settings {
  private static final long serialVersionUID = 1L;

  public List<String> keyColumns = List.of();

  /** Empty if the fields have the same names as the key columns. */
  public List<String> keyFields = List.of();

  public @Nullable String timeField;
  public List<String> columns = List.of();
  public @Nullable Schema schema;
  public List<String> filters = List.of();
  public @Nullable Duration tolerance;
  public Duration maxWait = AsOfSpec.DEFAULT_MAX_WAIT;
  public String outputField = "match";

  /** Returns the schema of a matching row. It queries the server unless the user gave a schema. */
  Schema matchSchema() {
    QwpConfig connection = connection();
    if (table == null) {
      throw new IllegalArgumentException("Name the table with from().");
    } else if (schema != null && !columns.isEmpty()) {
      throw new IllegalArgumentException("Use either withColumns() or withSchema().");
    } else if (schema != null) {
      return schema;
    }
    try (QwpQueryClient client = ScanClients.create(connection)) {
      return FieldReader.schemaOf(toSpec(scan(client, columns)).scan());
    }
  }

  /**
   * Describes the table, and returns a filtered scan of the named columns, or of all columns if
   * none are named.
   */
  Scan scan(QwpQueryClient client, List<String> names) {
    Scan all = Scan.of(Relation.of(new Tables(client).require(requireNonNull(table)), null));
    Scan scan = names.isEmpty() ? all : all.select(names);
    return scan.where(Filter.allOf(filters.stream().map(Filter::ofSql).toList()));
  }

  AsOfSpec toSpec(Scan scan) {
    return new AsOfSpec(scan, keyColumns, tolerance, maxWait);
  }

  @Override
  public void display(DisplayData.Builder display) {
    super.display(display);
    display
        .add(DisplayData.item("keyColumns", String.join(", ", keyColumns)))
        .add(DisplayData.item("maxWait", maxWait.toString()))
        .addIfNotNull(DisplayData.item("timeField", timeField))
        .addIfNotDefault(DisplayData.item("filter", String.join(" AND ", filters)), "")
        .addIfNotNull(DisplayData.item("tolerance", Objects.toString(tolerance, null)));
  }
}
