package io.qwp.client;

import io.qwp.client.codec.ColumnBuffer;
import io.qwp.client.ingress.internal.ObjectAppender;
import io.qwp.client.ingress.internal.SenderSession;
import io.qwp.client.types.QwpType;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Sets one column of a {@link RowSchema} in a sender's open row. */
abstract class WriteStep<T> {

  /**
   * Takes the column that the last call returned, so that no row has to look its name up.
   *
   * @param session the sender's
   */
  abstract @Nullable ColumnBuffer write(
      T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known);

  static final class OfLong<T> extends WriteStep<T> {
    private final String name;
    private final ToLongFunction<? super T> getter;

    OfLong(String name, ToLongFunction<? super T> getter) {
      this.name = name;
      this.getter = getter;
    }

    @Override
    ColumnBuffer write(
        T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known) {
      long value = getter.applyAsLong(row);
      ColumnBuffer column = session.column(known, name, QwpType.LONG);
      ObjectAppender.appendLong(column, value);
      return column;
    }
  }

  static final class OfDouble<T> extends WriteStep<T> {
    private final String name;
    private final ToDoubleFunction<? super T> getter;

    OfDouble(String name, ToDoubleFunction<? super T> getter) {
      this.name = name;
      this.getter = getter;
    }

    @Override
    ColumnBuffer write(
        T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known) {
      double value = getter.applyAsDouble(row);
      ColumnBuffer column = session.column(known, name, QwpType.DOUBLE);
      column.appendDouble(value);
      return column;
    }
  }

  static final class OfText<T> extends WriteStep<T> {
    private final String name;
    private final QwpType type;
    private final Function<? super T, ? extends @Nullable CharSequence> getter;

    OfText(
        String name, QwpType type, Function<? super T, ? extends @Nullable CharSequence> getter) {
      this.name = name;
      this.type = type;
      this.getter = getter;
    }

    @Override
    @Nullable ColumnBuffer write(
        T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known) {
      CharSequence value = getter.apply(row);
      if (value == null) {
        return known;
      }
      ColumnBuffer column = session.column(known, name, type);
      try {
        column.appendText(value);
      } catch (RuntimeException e) {
        throw session.refuse(name, e);
      }
      return column;
    }
  }

  static final class OfObject<T> extends WriteStep<T> {
    private final String name;
    private final QwpType type;
    private final int parameter;
    private final Function<? super T, ? extends @Nullable Object> getter;

    OfObject(
        String name,
        QwpType type,
        int parameter,
        Function<? super T, ? extends @Nullable Object> getter) {
      this.name = name;
      this.type = type;
      this.parameter = parameter;
      this.getter = getter;
    }

    @Override
    @Nullable ColumnBuffer write(
        T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known) {
      Object value = getter.apply(row);
      if (value == null) {
        return known;
      }
      ColumnBuffer column = session.column(known, name, type);
      ObjectAppender.set(session, column, name, type, parameter, value);
      return column;
    }
  }

  /** Goes through the sender's own setters. */
  static final class ByName<T> extends WriteStep<T> {
    private final BiConsumer<T, SessionSender> setter;

    ByName(BiConsumer<T, SessionSender> setter) {
      this.setter = setter;
    }

    @Override
    @Nullable ColumnBuffer write(
        T row, SessionSender sender, SenderSession session, @Nullable ColumnBuffer known) {
      setter.accept(row, sender);
      return null;
    }
  }
}
