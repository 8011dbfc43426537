package io.qwp.flink.table.source;

import io.qwp.client.table.internal.Sql;
import io.qwp.client.table.schema.internal.NameList;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.TimeParser;
import io.qwp.client.table.write.internal.spec.WriteSpec;
import io.qwp.flink.common.FlatRowType;
import io.qwp.flink.common.QwpOptions;
import io.qwp.flink.sink.Changelog;
import io.qwp.flink.sink.Deletes;
import io.qwp.flink.sink.QwpSinkOptions;
import io.qwp.flink.source.mapper.StoredForm;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.logical.RowType;

/** Derives from a table's options the form in which the sink stores its rows. */
@Internal
public final class StoredForms {
  private StoredForms() {}

  public static StoredForm of(ReadableConfig options, ResolvedSchema schema) {
    try {
      List<FlatField> fields =
          FlatRowType.of((RowType) schema.toPhysicalRowDataType().getLogicalType())
              .fields()
              .fields();
      return new StoredForm(
          fields.stream().map(FlatField::name).toList(),
          expanded(options, fields),
          QwpOptions.timestampColumn(options)
              .filter(name -> !name.equalsIgnoreCase(WriteSpec.CLOCK))
              .map(FlatFields::columnName)
              .orElse(null),
          options.getOptional(QwpSinkOptions.TIMESTAMP_UNIT).map(EpochUnit::parse).orElse(null),
          options.getOptional(QwpSinkOptions.TIME_ZONE).map(TimeParser::zone).orElse(null),
          options.get(QwpSinkOptions.DELETES) == Deletes.TOMBSTONE
              ? NameList.parseOne(options.get(QwpSinkOptions.TOMBSTONE_COLUMN))
              : null,
          false,
          historyKey(options, schema, fields));
    } catch (IllegalArgumentException e) {
      throw new ValidationException(e.getMessage(), e);
    }
  }

  private static List<String> expanded(ReadableConfig options, List<FlatField> fields) {
    List<String> names =
        options.getOptional(QwpSinkOptions.EXPAND_COLUMNS).map(NameList::parse).orElse(List.of());
    return fields.stream()
        .filter(field -> names.stream().anyMatch(field::isExpandedBy))
        .map(FlatField::name)
        .toList();
  }

  private static List<String> historyKey(
      ReadableConfig options, ResolvedSchema schema, List<FlatField> fields) {
    if (options.get(QwpSinkOptions.CHANGELOG_MODE) != Changelog.HISTORY) {
      return List.of();
    }
    List<String> key = schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of());
    if (key.isEmpty() || options.get(QwpSourceOptions.MODE) != QwpSourceOptions.ScanMode.BOUNDED) {
      throw new IllegalArgumentException(
          ("A table with '%s' = 'history' is read as its current state, which needs a primary key"
                  + " and a bounded scan. To read the changes, declare the table without the"
                  + " option and the key, and with the columns change_kind and change_time.")
              .formatted(QwpSinkOptions.CHANGELOG_MODE.key()));
    }
    return fields.stream()
        .filter(field -> Sql.containsName(key, field.path().get(0)))
        .map(FlatField::name)
        .toList();
  }
}
