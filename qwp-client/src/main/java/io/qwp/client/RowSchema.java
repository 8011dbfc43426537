package io.qwp.client;

import io.qwp.client.internal.values.Decimals;
import io.qwp.client.internal.values.Names;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.sender.internal.ObjectAppender;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How objects of one class become rows. It is checked once, is immutable, and can serve any number
 * of {@linkplain QwpSender#writer writers}. Keep it, as the JVM compiles code for each schema. For
 * records and POJOs, see {@link ClassSchemaBuilder}, and for maps, {@link MapSchemaBuilder}.
 *
 * <pre>{@code
 * RowSchema<Trade> schema = RowSchema.<Trade>builder()
 *     .symbol("sym", Trade::symbol)
 *     .doubleColumn("price", Trade::price)
 *     .at(Trade::time)
 *     .build();
 * }</pre>
 */
public final class RowSchema<T> {
  private static final ClassValue<RowSchema<?>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected RowSchema<?> computeValue(Class<?> type) {
          return builder(type).build();
        }
      };

  private final List<String> columnNames;
  private final CompiledSteps<T> steps;

  private RowSchema(List<String> columnNames, List<WriteStep<T>> steps) {
    this.columnNames = List.copyOf(columnNames);
    this.steps = new CompiledSteps<>(steps);
  }

  /** Starts a schema whose columns are declared one by one, each with a getter. */
  public static <T> Builder<T> builder() {
    return new Builder<>();
  }

  /** Starts from the fields of a record or POJO. */
  public static <T> ClassSchemaBuilder<T> builder(Class<T> type) {
    return new ClassSchemaBuilder<>(type);
  }

  /** Returns the default schema of a record or POJO class. It is built once for each class. */
  @SuppressWarnings("unchecked")
  static <T> RowSchema<T> of(Class<T> type) {
    return (RowSchema<T>) BY_CLASS.get(type);
  }

  /** Starts a schema for rows that are maps from column names to values. */
  public static MapSchemaBuilder mapBuilder() {
    return new MapSchemaBuilder();
  }

  List<String> columnNames() {
    return columnNames;
  }

  /** Sets the columns of the open row, and ends it. */
  CompiledSteps<T> steps() {
    return steps;
  }

  /** Lists the columns. A bad or repeated name is an {@link IllegalArgumentException} at once. */
  public static final class Builder<T> {
    private final List<String> columnNames = new ArrayList<>();
    private final Set<String> foldedNames = new HashSet<>();
    private final List<WriteStep<T>> steps = new ArrayList<>();
    private @Nullable WriteStep<T> ending;

    private Builder() {}

    /**
     * Adds a column of any type but a decimal or a geohash. The getter may return null, or any form
     * that {@link RowBuilder#column} takes.
     */
    public Builder<T> column(
        String name, QwpType type, Function<? super T, ? extends @Nullable Object> getter) {
      if (type.isDecimal() || type == QwpType.GEOHASH) {
        throw new IllegalArgumentException(
            "column '%s' needs its scale or width; use decimalColumn or geoHashColumn"
                .formatted(name));
      }
      return add(name, type, ObjectAppender.FROM_VALUE, getter);
    }

    /** Adds a SYMBOL column. It is NULL where the getter returns null. */
    public Builder<T> symbol(
        String name, Function<? super T, ? extends @Nullable CharSequence> getter) {
      return addText(declare(name, QwpType.SYMBOL), getter);
    }

    /** Adds a VARCHAR column. It is NULL where the getter returns null. */
    public Builder<T> stringColumn(
        String name, Function<? super T, ? extends @Nullable CharSequence> getter) {
      return addText(declare(name, QwpType.VARCHAR), getter);
    }

    /** Adds a BOOLEAN column. */
    public Builder<T> booleanColumn(String name, Predicate<? super T> getter) {
      OpenRow.Slot slot = declare(name, QwpType.BOOLEAN);
      return add((row, out) -> out.putBoolean(slot, getter.test(row)));
    }

    /** Adds an INT column, which is read without boxing. {@link Integer#MIN_VALUE} means NULL. */
    public Builder<T> intColumn(String name, ToIntFunction<? super T> getter) {
      OpenRow.Slot slot = declare(name, QwpType.INT);
      return add((row, out) -> out.putInt(slot, getter.applyAsInt(row)));
    }

    /** Adds a LONG column, which is read without boxing. {@link Long#MIN_VALUE} means NULL. */
    public Builder<T> longColumn(String name, ToLongFunction<? super T> getter) {
      OpenRow.Slot slot = declare(name, QwpType.LONG);
      return add((row, out) -> out.putLong(slot, getter.applyAsLong(row)));
    }

    /** Adds a DOUBLE column, which is read without boxing. QuestDB reads NaN as NULL. */
    public Builder<T> doubleColumn(String name, ToDoubleFunction<? super T> getter) {
      OpenRow.Slot slot = declare(name, QwpType.DOUBLE);
      return add((row, out) -> out.putDouble(slot, getter.applyAsDouble(row)));
    }

    /**
     * Adds a timestamp column that is not the designated one, from a count of {@code unit} since
     * 1970.
     */
    public Builder<T> timestampColumn(
        String name, ToLongFunction<? super T> getter, ChronoUnit unit) {
      declare(name, Timestamps.typeOf(unit));
      return add((row, out) -> out.sender().timestampColumn(name, getter.applyAsLong(row), unit));
    }

    /** Adds a DECIMAL64, 128 or 256 column, to whose scale every value must convert exactly. */
    public Builder<T> decimalColumn(
        String name,
        QwpType type,
        int scale,
        Function<? super T, ? extends @Nullable Object> getter) {
      if (!type.isDecimal()) {
        throw new IllegalArgumentException(type + " is not a decimal type");
      }
      Decimals.checkScale(type, scale);
      return add(name, type, scale, getter);
    }

    /** Adds a GEOHASH column, whose values are a {@link GeoHash}, its bits or its text. */
    public Builder<T> geoHashColumn(
        String name, int precisionBits, Function<? super T, ? extends @Nullable Object> getter) {
      return add(name, QwpType.GEOHASH, new GeoHash(0, precisionBits).precisionBits(), getter);
    }

    /** Takes the designated timestamp from each row. Without one, the server's clock gives it. */
    public Builder<T> at(ToLongFunction<? super T> getter, ChronoUnit unit) {
      return endWith((row, out) -> out.sender().at(getter.applyAsLong(row), unit));
    }

    /** Takes the designated timestamp from each row, and refuses a row where it is null. */
    public Builder<T> at(Function<? super T, Instant> getter) {
      return endWith((row, out) -> out.sender().at(getter.apply(row)));
    }

    /**
     * Builds the schema. If {@code at} was not called, the server's clock gives each row its time.
     */
    public RowSchema<T> build() {
      List<WriteStep<T>> all = new ArrayList<>(steps);
      all.add(ending != null ? ending : (row, out) -> out.sender().atNow());
      return new RowSchema<>(columnNames, all);
    }

    Builder<T> add(WriteStep<T> step) {
      steps.add(step);
      return this;
    }

    Builder<T> endWith(WriteStep<T> step) {
      if (ending != null) {
        throw new IllegalArgumentException("a schema has at most one designated timestamp");
      }
      ending = step;
      return this;
    }

    Builder<T> add(
        String name,
        QwpType type,
        int parameter,
        Function<? super T, ? extends @Nullable Object> getter) {
      OpenRow.Slot slot = declare(name, type);
      return add((row, out) -> out.putObject(slot, parameter, getter.apply(row)));
    }

    private Builder<T> addText(
        OpenRow.Slot slot, Function<? super T, ? extends @Nullable CharSequence> getter) {
      return add((row, out) -> out.putText(slot, getter.apply(row)));
    }

    private OpenRow.Slot declare(String name, QwpType type) {
      Names.checkColumn(name);
      if (!foldedNames.add(Names.fold(name))) {
        throw new IllegalArgumentException("column '" + name + "' is in the schema twice");
      }
      columnNames.add(name);
      return new OpenRow.Slot(columnNames.size() - 1, name, type);
    }
  }
}
