package io.qwp.beam;

import io.qwp.beam.internal.Settings;
import io.qwp.client.config.ConfigKey;
import io.qwp.client.config.Keys;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.PartitionBy;
import io.qwp.client.table.schema.TableLayout;
import io.qwp.client.table.schema.Ttl;
import io.qwp.client.table.write.BadRowHandler;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.Setting;
import io.qwp.client.table.write.WriteSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** The settings of {@link QwpIO.Write}. */
final class WriteSettings extends Settings {
  private static final long serialVersionUID = 1L;

  private static final Map<Setting, String> NAMES =
      Map.of(
          Setting.TIMESTAMP_COLUMN, "withTimestampColumn()",
          Setting.LOSSY_VALUES, "withLossyValues()",
          Setting.BAD_ROWS,
              "withFailedRows(), withBadRecordErrorHandler() or withDeadLetterTable()",
          Setting.AT_LEAST_ONCE, "withAtLeastOnce()",
          Setting.COMMIT_TIMEOUT, "withCommitTimeout()");

  boolean dynamic;
  List<String> primaryKey = List.of();
  List<String> symbolColumns = List.of();
  List<String> indexedColumns = List.of();
  List<Column> columnTypes = List.of();
  PartitionBy partitionBy = TableLayout.DEFAULT.partitionBy();
  @Nullable Ttl ttl;
  int symbolCapacity;
  boolean exactlyOnce = true;
  boolean requiresStableInput;
  BadRowPolicy badRows = BadRowPolicy.FAIL;
  String deadLetterTable = WriteSpec.DEFAULT_DEAD_LETTER_TABLE;
  Duration commitTimeout = WriteSpec.DEFAULT_COMMIT_TIMEOUT;

  boolean keepsBadRows() {
    return badRows != BadRowPolicy.FAIL;
  }

  /**
   * Whether a repeated row is stored once only if it keeps the id and the time that it was given.
   */
  boolean dependsOnStamps() {
    return exactlyOnce
        && (primaryKey.isEmpty() || lossyValues || badRows == BadRowPolicy.DEAD_LETTER);
  }

  /** Throws {@link IllegalArgumentException} for settings that do not suit the schema. */
  WriteSpec<PackedRow> toSpec(Schema schema, BadRowHandler handler) {
    if (table == null && !dynamic) {
      throw new IllegalArgumentException("Name the table with to().");
    }
    WriteSpec.Builder<PackedRow> spec =
        WriteSpec.builder(checkedConnection(), new PackedRowSerializer(schema))
            .table(table)
            .selector(dynamic ? PackedRow::table : null)
            .timestampColumn(timestampColumn)
            .primaryKey(primaryKey)
            .symbolColumns(symbolColumns)
            .symbolColumns(indexedColumns)
            .layout(new TableLayout(partitionBy, ttl, symbolCapacity, indexedColumns))
            .exactlyOnce(exactlyOnce)
            .repeatsRows(true)
            .lossyValues(LossyKind.parse(lossyValues ? "allow" : "reject"))
            .badRows(badRows)
            .badRowHandler(keepsBadRows() ? handler : null)
            .deadLetterTable(deadLetterTable)
            .commitTimeout(commitTimeout)
            .settingNames(NAMES);
    columnTypes.forEach(column -> spec.columnType(column.name(), column.type()));
    return spec.build();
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
        .addIfNotNull(DisplayData.item("ttl", Objects.toString(ttl, null)))
        .addIfNotNull(
            DisplayData.item(
                "deadLetterTable", badRows == BadRowPolicy.DEAD_LETTER ? deadLetterTable : null));
  }
}
