package io.qwp.beam.internal.read;

import io.qwp.beam.internal.Settings;
import io.qwp.beam.internal.types.FieldReader;
import io.qwp.beam.internal.types.Nullability;
import io.qwp.beam.internal.types.SqlTimes;
import io.qwp.client.QwpQueryClient;
import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.scan.TailSettings;
import io.qwp.client.table.scan.internal.ReadRequest;
import io.qwp.client.table.scan.internal.query.ScanClients;
import io.qwp.client.table.scan.internal.query.TimeColumn;
import io.qwp.client.table.scan.internal.query.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** The settings of {@code QwpIO.read()} and {@code QwpIO.readAll()}. */
public final class ReadSettings extends Settings {
  private static final long serialVersionUID = 1L;

  public @Nullable String query;
  public List<String> columns = List.of();
  public @Nullable Schema schema;
  public boolean millisecondTimes;

  /** The fields that later steps access, from projection pushdown. Empty means all fields. */
  public List<String> usedFields = List.of();

  public List<String> filters = List.of();
  public @Nullable Instant start;
  public @Nullable Instant end;
  public int splits;
  public boolean continuous;
  public boolean fromLatest;
  public TailSettings tail = TailSettings.DEFAULT;

  /** Returns a client that connects when it runs its first query. */
  QwpQueryClient newClient() {
    return ScanClients.create(connection());
  }

  /** Throws {@link IllegalArgumentException} for settings that contradict each other. */
  public void check() {
    connection();
    request();
    if (!continuous && !tail.equals(TailSettings.DEFAULT)) {
      throw new IllegalArgumentException(
          "The settings for following a table, such as a lateness or a poll interval, all need withContinuousReading().");
    }
  }

  private ReadRequest request() {
    return new ReadRequest(
        table, query, timestampColumn, filters, start, end, continuous, fromLatest, tail);
  }

  /** Returns the schema of the output rows. It queries the server unless the user gave a schema. */
  public Schema outputSchema() {
    return millisecondTimes ? SqlTimes.inMillis(exactSchema()) : exactSchema();
  }

  private Schema exactSchema() {
    if (schema != null) {
      return columns.isEmpty() ? schema : select(schema);
    }
    try (QwpQueryClient client = newClient()) {
      return FieldReader.schemaOf(resolve(client, columns, List.of()).scan());
    }
  }

  /**
   * Returns the fields to fetch from the server. Projection pushdown cannot change a collection's
   * schema, so unused fields remain and are set to null. Unused fields that are not nullable must
   * still be fetched.
   */
  List<String> fetchedFields(Schema output) {
    return output.getFields().stream()
        .filter(
            field ->
                usedFields.isEmpty()
                    || usedFields.contains(field.getName())
                    || !Nullability.allowsNull(field.getType()))
        .map(Schema.Field::getName)
        .toList();
  }

  /** Asks the server for the relation, and selects the named columns, or all if there are none. */
  ReadRequest.Resolved resolve(QwpQueryClient client, List<String> names, List<Object> binds) {
    return request().resolve(client, names, binds);
  }

  TimeRange timeRange(TimeColumn time) {
    return time.between(start, end);
  }

  private Schema select(Schema all) {
    return columns.stream()
        .map(
            name ->
                all.getFields().stream()
                    .filter(field -> Sql.sameName(field.getName(), name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "Column '%s' is not among the schema's fields %s."
                                    .formatted(name, all.getFieldNames()))))
        .collect(Schema.toSchema());
  }

  @Override
  public void display(DisplayData.Builder display) {
    super.display(display);
    display
        .addIfNotNull(DisplayData.item("query", query))
        .addIfNotDefault(DisplayData.item("columns", String.join(", ", columns)), "")
        .addIfNotDefault(DisplayData.item("filter", String.join(" AND ", filters)), "")
        .addIfNotNull(
            DisplayData.item("startTime", fromLatest ? "latest" : Objects.toString(start, null)))
        .addIfNotNull(DisplayData.item("endTime", Objects.toString(end, null)))
        .addIfNotDefault(DisplayData.item("splits", splits), 0);
    if (continuous) {
      display
          .add(DisplayData.item("lateness", tail.lateness().toString()))
          .add(DisplayData.item("pollInterval", tail.pollInterval().toString()))
          .add(DisplayData.item("lateRows", tail.lateRows().toString()))
          .addIfNotNull(
              DisplayData.item("changelogMode", Objects.toString(tail.changelogMode(), null)))
          .addIfNotDefault(DisplayData.item("key", String.join(", ", tail.key())), "")
          .add(DisplayData.item("recentRows", tail.recentRows()))
          .add(DisplayData.item("clockSkew", tail.clockSkew().toString()));
    }
  }
}
