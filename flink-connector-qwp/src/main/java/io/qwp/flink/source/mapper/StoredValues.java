package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.table.scan.internal.query.Scan;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.schema.Column;
import io.qwp.client.table.value.EpochUnit;
import io.qwp.client.table.value.internal.FlatField;
import io.qwp.client.table.value.internal.Json;
import io.qwp.client.table.value.internal.ZoneOffsets;
import io.qwp.flink.common.FlatRowType;
import io.qwp.flink.common.Variants;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows whose fields are not all plain columns, by undoing what the sink did to store them.
 * Not thread-safe.
 */
final class StoredValues {
  /** Reads a value of the current row, in Flink's internal form. */
  private interface Value {
    @Nullable Object get();
  }

  private final Scan scan;
  private final StoredForm form;
  private final List<FlatField> flatFields;
  private final List<Field> fields = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();
  private final List<Value> values;
  private final RowType type;
  private final BatchRowData columns;
  private @Nullable ResultBatch batch;
  private int row;

  /** Throws a {@link ValidationException} if a column cannot be read as it is declared. */
  StoredValues(Scan scan, RowType type, StoredForm form) {
    this.scan = scan;
    this.form = form;
    this.type = type;
    FlatRowType flat = FlatRowType.of(type);
    flatFields = flat.fields().fields();
    values = flat.members().stream().map(this::value).toList();
    columns =
        new BatchRowData(
            fields.toArray(Field[]::new), positions.stream().mapToInt(i -> i).toArray());
  }

  IntFunction<RowData> forBatch(ResultBatch next) {
    batch = next;
    columns.show(next);
    return index -> {
      row = index;
      columns.at(index);
      return checked(read(values), type);
    };
  }

  private Value value(FlatRowType.Member member) {
    if (member instanceof FlatRowType.Nested nested) {
      return nested(nested);
    }
    LogicalType declared = member.type();
    String name = flatFields.get(((FlatRowType.Leaf) member).field()).name();
    if (form.isExpanded(name)) {
      return expanded(name, declared);
    }
    if (FlatRowType.isVariant(declared)) {
      return fromText(name, declared, Variants::fromJson);
    }
    if (FlatRowType.isDocument(declared)) {
      return fromText(name, declared, text -> JsonValues.convert(Json.parse(text), declared));
    }
    if (declared.is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE)) {
      return fromText(name, declared, text -> JsonValues.convert(text, declared));
    }
    if (form.isParsedTime(name, declared)) {
      return converted(
          name,
          new LocalZonedTimestampType(9),
          declared,
          time ->
              JsonValues.convert(
                  parsedFrom(((TimestampData) time).toInstant(), declared), declared));
    }
    if (form.isShifted(declared)) {
      ZoneOffsets zone = new ZoneOffsets(Objects.requireNonNull(form.zone()));
      return converted(
          name,
          declared,
          declared,
          value -> {
            TimestampData time = (TimestampData) value;
            return TimestampData.fromEpochMillis(
                zone.toLocal(time.getMillisecond()), time.getNanoOfMillisecond());
          });
    }
    return column(name, declared);
  }

  /** The number or the text that gave a designated timestamp. */
  private Object parsedFrom(Instant time, LogicalType declared) {
    EpochUnit unit = form.unit();
    if (unit == null) {
      return time.toString();
    }
    BigDecimal count =
        BigDecimal.valueOf(time.getEpochSecond())
            .add(BigDecimal.valueOf(time.getNano(), 9))
            .movePointRight(9 - unit.nanoDigits());
    if (declared.is(LogicalTypeFamily.INTEGER_NUMERIC) && count.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(
          "it is finer than the 'timestamp-unit' '%s', so no whole number can hold it"
              .formatted(unit));
    }
    return new BigDecimal(count.stripTrailingZeros().toPlainString());
  }

  private Value nested(FlatRowType.Nested nested) {
    List<Value> members = nested.members().stream().map(this::value).toList();
    int marker = nested.row().nullMarker();
    Value isNull = marker(marker < 0 ? null : flatFields.get(marker).name());
    Value isEmpty = marker(nested.row().emptyMarker());
    boolean nullIfAllNull = nested.row().emptyMarker() != null;
    return () -> {
      if (Boolean.TRUE.equals(isNull.get())) {
        return null;
      }
      GenericRowData inner = read(members);
      return nullIfAllNull && FlatRowType.isAllNull(inner) && !Boolean.TRUE.equals(isEmpty.get())
          ? null
          : checked(inner, nested.type());
    };
  }

  /** A table that another writer created has no null-marker columns. */
  private Value marker(@Nullable String name) {
    return name != null && Column.find(scan.columns(), name).isPresent()
        ? column(name, new BooleanType())
        : () -> false;
  }

  private Value expanded(String name, LogicalType declared) {
    boolean isMap = declared.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET);
    LogicalType valueType = declared.is(LogicalTypeRoot.MAP) ? declared.getChildren().get(1) : null;
    boolean hasLists = !isMap || (valueType != null && valueType.is(LogicalTypeRoot.ARRAY));
    if (valueType != null
        && (FlatRowType.isRow(valueType) || (FlatRowType.isDocument(valueType) && !hasLists))) {
      throw new ValidationException(
          "Column '%s' is %s, and its expanded columns do not tell which keys were nested. Declare those columns instead, such as %s."
              .formatted(name, declared.asSummaryString(), form.keyColumns(name, scan.columns())));
    }
    Map<String, Integer> keys = new LinkedHashMap<>();
    for (Column key : form.keyColumns(name, scan.columns())) {
      keys.put(key.name().substring(name.length() + 1), scan.columns().indexOf(key));
    }
    return () -> {
      Map<String, Object> object = new LinkedHashMap<>();
      keys.forEach(
          (key, position) -> {
            ColumnView view = Objects.requireNonNull(batch).column(position);
            if (!view.isNull(row)) {
              object.put(key, JsonValues.ofCell(view, row, hasLists));
            }
          });
      if (object.isEmpty() && declared.isNullable()) {
        return null;
      }
      try {
        return JsonValues.convert(
            declared.is(LogicalTypeFamily.CHARACTER_STRING) ? JsonValues.format(object) : object,
            declared);
      } catch (IllegalArgumentException e) {
        throw misfit(name, object, declared, e);
      }
    };
  }

  private Value fromText(
      String name, LogicalType declared, Function<String, @Nullable Object> convert) {
    return converted(
        name,
        VarCharType.STRING_TYPE,
        declared,
        text -> convert.apply(((StringData) text).toString()));
  }

  private Value converted(
      String name,
      LogicalType stored,
      LogicalType declared,
      Function<Object, @Nullable Object> convert) {
    Value column = column(name, stored);
    return () -> {
      Object value = column.get();
      try {
        return value == null ? null : convert.apply(value);
      } catch (IllegalArgumentException e) {
        throw misfit(name, value, declared, e);
      }
    };
  }

  /**
   * A nested field is NULL if an enclosing row is, so NOT NULL is checked after the row is
   * assembled.
   */
  private Value column(String name, LogicalType declared) {
    Column column = Column.find(scan.columns(), name).orElseThrow();
    LogicalType nullable = declared.copy(true);
    RowData.FieldGetter getter = RowData.createFieldGetter(nullable, fields.size());
    fields.add(new Field(scan.relation().toString(), column, nullable, false));
    positions.add(scan.columns().indexOf(column));
    return () -> getter.getFieldOrNull(columns);
  }

  private static GenericRowData read(List<Value> members) {
    GenericRowData result = new GenericRowData(members.size());
    for (int i = 0; i < members.size(); i++) {
      result.setField(i, members.get(i).get());
    }
    return result;
  }

  /** Flink does not look for NULL in a field that is declared NOT NULL. */
  private RowData checked(RowData values, LogicalType declared) {
    for (int i = 0; i < values.getArity(); i++) {
      if (values.isNullAt(i) && !declared.getChildren().get(i).isNullable()) {
        throw Field.unexpectedNull(
            LogicalTypeChecks.getFieldNames(declared).get(i),
            scan.relation().toString(),
            declared.getChildren().get(i));
      }
    }
    return values;
  }

  private ScanException misfit(
      String name, @Nullable Object value, LogicalType declared, IllegalArgumentException cause) {
    return new ScanException(
        "The value %.200s of '%s' in %s does not fit the declared type %s: %s. Declare the stored columns with their own types, and convert them in the query."
            .formatted(
                value, name, scan.relation(), declared.asSummaryString(), cause.getMessage()));
  }
}
