package io.qwp.client;

import io.qwp.client.codec.Decimals;
import io.qwp.client.codec.Names;
import io.qwp.client.ingress.internal.ObjectAppender;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How objects of one class become rows. It is checked once, is immutable, and can serve any number
 * of {@linkplain QwpSender#writer writers}. For rows that are maps, see {@link MapSchemaBuilder}.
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
  private final List<String> columnNames;
  private final List<WriteStep<T>> steps;
  private final BiConsumer<T, SessionSender> ending;

  private RowSchema(
      List<String> columnNames, List<WriteStep<T>> steps, BiConsumer<T, SessionSender> ending) {
    this.columnNames = List.copyOf(columnNames);
    this.steps = List.copyOf(steps);
    this.ending = ending;
  }

  public static <T> Builder<T> builder() {
    return new Builder<>();
  }

  public static MapSchemaBuilder mapBuilder() {
    return new MapSchemaBuilder();
  }

  List<String> columnNames() {
    return columnNames;
  }

  List<WriteStep<T>> steps() {
    return steps;
  }

  /** Ends the sender's open row. */
  void end(T row, SessionSender sender) {
    ending.accept(row, sender);
  }

  /** Lists the columns. A bad or repeated name is an {@link IllegalArgumentException} at once. */
  public static final class Builder<T> {
    private final List<String> columnNames = new ArrayList<>();
    private final Set<String> foldedNames = new HashSet<>();
    private final List<WriteStep<T>> steps = new ArrayList<>();
    private @Nullable BiConsumer<T, SessionSender> ending;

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

    public Builder<T> symbol(
        String name, Function<? super T, ? extends @Nullable CharSequence> getter) {
      return add(name, new WriteStep.OfText<>(name, QwpType.SYMBOL, getter));
    }

    public Builder<T> stringColumn(
        String name, Function<? super T, ? extends @Nullable CharSequence> getter) {
      return add(name, new WriteStep.OfText<>(name, QwpType.VARCHAR, getter));
    }

    public Builder<T> booleanColumn(String name, Predicate<? super T> getter) {
      return add(name, (row, sender) -> sender.booleanColumn(name, getter.test(row)));
    }

    public Builder<T> intColumn(String name, ToIntFunction<? super T> getter) {
      return add(name, (row, sender) -> sender.intColumn(name, getter.applyAsInt(row)));
    }

    public Builder<T> longColumn(String name, ToLongFunction<? super T> getter) {
      return add(name, new WriteStep.OfLong<>(name, getter));
    }

    public Builder<T> doubleColumn(String name, ToDoubleFunction<? super T> getter) {
      return add(name, new WriteStep.OfDouble<>(name, getter));
    }

    public Builder<T> timestampColumn(
        String name, ToLongFunction<? super T> getter, ChronoUnit unit) {
      return add(
          name, (row, sender) -> sender.timestampColumn(name, getter.applyAsLong(row), unit));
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
      return endWith((row, sender) -> sender.at(getter.applyAsLong(row), unit));
    }

    /** Takes the designated timestamp from each row, and refuses a row where it is null. */
    public Builder<T> at(Function<? super T, Instant> getter) {
      return endWith((row, sender) -> sender.at(getter.apply(row)));
    }

    public RowSchema<T> build() {
      return new RowSchema<>(
          columnNames, steps, ending != null ? ending : (row, sender) -> sender.atNow());
    }

    /** Adds a step that sets no column. */
    Builder<T> check(BiConsumer<T, SessionSender> step) {
      steps.add(new WriteStep.ByName<>(step));
      return this;
    }

    Builder<T> endWith(BiConsumer<T, SessionSender> step) {
      if (ending != null) {
        throw new IllegalArgumentException("a schema has at most one designated timestamp");
      }
      ending = step;
      return this;
    }

    private Builder<T> add(
        String name,
        QwpType type,
        int parameter,
        Function<? super T, ? extends @Nullable Object> getter) {
      return add(name, new WriteStep.OfObject<>(name, type, parameter, getter));
    }

    private Builder<T> add(String name, BiConsumer<T, SessionSender> setter) {
      return add(name, new WriteStep.ByName<>(setter));
    }

    private Builder<T> add(String name, WriteStep<T> step) {
      Names.checkColumn(name);
      if (!foldedNames.add(Names.fold(name))) {
        throw new IllegalArgumentException("column '" + name + "' is in the schema twice");
      }
      columnNames.add(name);
      steps.add(step);
      return this;
    }
  }
}
