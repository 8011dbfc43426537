package io.qwp.beam.internal.write;

import io.qwp.beam.internal.Settings;
import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.internal.TableLayout;
import io.qwp.client.table.schema.internal.Ttl;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.internal.spec.Setting;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** The settings of a write. */
public final class WriteSettings extends Settings {
  private static final long serialVersionUID = 1L;

  /**
   * The names of the settings in error messages: the Java method, then the option in Python, YAML
   * and SQL.
   */
  private static final Map<Setting, String> NAMES =
      Map.of(
          Setting.TIMESTAMP_COLUMN, "withTimestampColumn() (timestamp_column)",
          Setting.TIMESTAMP_UNIT, "withTimestampUnit() (timestamp_unit)",
          Setting.TIME_ZONE, "withTimeZone() (time_zone)",
          Setting.EXPAND_COLUMNS, "withExpandColumns() (expand_columns)",
          Setting.MAX_COLUMNS, "withMaxColumns() (max_columns)",
          Setting.LOSSY_VALUES, "withLossyValues() (lossy_values)",
          Setting.BAD_ROWS,
              "withFailedRows() (error_handling) or withDeadLetterTable() (dead_letter_table)",
          Setting.AT_LEAST_ONCE, "withAtLeastOnce() (at_least_once)",
          Setting.COMMIT_TIMEOUT, "withCommitTimeout() (commit_timeout_millis)");

  public boolean dynamic;
  public List<String> primaryKey = List.of();
  public List<String> symbolColumns = List.of();
  public List<String> indexedColumns = List.of();
  public List<String> expandColumns = List.of();
  public int maxColumns = WriteSpec.DEFAULT_MAX_COLUMNS;
  public @Nullable EpochUnit timestampUnit;
  public @Nullable ZoneId timeZone;
  public List<Column> columnTypes = List.of();
  public PartitionBy partitionBy = TableLayout.DEFAULT.partitionBy();
  public @Nullable Ttl ttl;
  public int symbolCapacity;
  public boolean exactlyOnce = true;
  public boolean requiresStableInput;
  public BadRowPolicy badRows = BadRowPolicy.FAIL;
  public String deadLetterTable = WriteSpec.DEFAULT_DEAD_LETTER_TABLE;
  public Duration commitTimeout = WriteSpec.DEFAULT_COMMIT_TIMEOUT;

  public boolean keepsBadRows() {
    return badRows != BadRowPolicy.FAIL;
  }

  WriteSpec.Builder<PackedRow> toSpec(PackedRowSerializer serializer) {
    if (table == null && !dynamic) {
      throw new IllegalArgumentException("Name the table with to().");
    }
    WriteSpec.Builder<PackedRow> spec =
        WriteSpec.builder(checkedConnection(), serializer)
            .table(table)
            .selector(dynamic ? PackedRow::table : null)
            .timestampColumn(timestampColumn)
            .timestampUnit(timestampUnit)
            .timeZone(timeZone)
            .expandColumns(expandColumns)
            .maxColumns(maxColumns)
            .primaryKey(primaryKey)
            .symbolColumns(symbolColumns)
            .symbolColumns(indexedColumns)
            .layout(new TableLayout(partitionBy, ttl, symbolCapacity, indexedColumns))
            .exactlyOnce(exactlyOnce)
            .lossyValues(lossyValues)
            .badRows(badRows)
            .deadLetterTable(deadLetterTable)
            .commitTimeout(commitTimeout)
            .settingNames(NAMES);
    columnTypes.forEach(column -> spec.columnType(column.name(), column.type()));
    return spec;
  }

  private QwpConfig checkedConnection() {
    QwpConfig connection = connection();
    for (ConfigKey<?> key : connection.setKeys()) {
      if (List.of(Keys.TRANSACTION, Keys.FLUSH_WAIT, Keys.SF_DIR).contains(key)
          || key.name().startsWith(Keys.AUTO_FLUSH.name())) {
        throw new IllegalArgumentException(
            "Remove '%s' from the URL: each bundle is committed and acknowledged before it finishes."
                .formatted(key));
      }
    }
    return connection;
  }

  @Override
  public void display(DisplayData.Builder display) {
    super.display(display);
    display
        .add(DisplayData.item("deliveryGuarantee", exactlyOnce ? "exactly-once" : "at-least-once"))
        .add(DisplayData.item("badRows", badRows.toString()))
        .add(DisplayData.item("partitionBy", partitionBy.toString()))
        .add(DisplayData.item("commitTimeout", commitTimeout.toString()))
        .addIfNotDefault(DisplayData.item("dynamicDestinations", dynamic), false)
        .addIfNotDefault(DisplayData.item("primaryKey", String.join(", ", primaryKey)), "")
        .addIfNotDefault(DisplayData.item("symbolColumns", String.join(", ", symbolColumns)), "")
        .addIfNotDefault(DisplayData.item("indexedColumns", String.join(", ", indexedColumns)), "")
        .addIfNotDefault(DisplayData.item("expandColumns", String.join(", ", expandColumns)), "")
        .addIfNotNull(DisplayData.item("timestampUnit", Objects.toString(timestampUnit, null)))
        .addIfNotNull(DisplayData.item("timeZone", Objects.toString(timeZone, null)))
        .addIfNotNull(DisplayData.item("ttl", Objects.toString(ttl, null)))
        .addIfNotNull(
            DisplayData.item(
                "deadLetterTable", badRows == BadRowPolicy.DEAD_LETTER ? deadLetterTable : null));
  }
}
