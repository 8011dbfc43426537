package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.values.Decimals;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.table.write.RowWriter;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The appenders of boolean, numeric and array columns. */
final class NumberAppenders {
  private static final String ROUNDED = "it would be rounded";
  private static final String NOT_FINITE = "QuestDB takes NaN and infinity for NULL";

  private NumberAppenders() {}

  static final class ToBoolean extends Appender {
    ToBoolean(Slot slot) {
      super(slot);
    }

    @Override
    void putBoolean(boolean value) {
      buffer.appendBoolean(value);
    }
  }

  static final class ToSmallInteger extends Appender {
    ToSmallInteger(Slot slot) {
      super(slot);
    }

    @Override
    void putLong(long value) {
      if (column.kind() == ColumnType.Kind.SHORT && value == (short) value) {
        buffer.appendShort((short) value);
      } else if (value == (byte) value) {
        buffer.appendByte((byte) value);
      } else {
        throw outOfRange();
      }
    }
  }

  static final class ToInt extends Appender {
    ToInt(Slot slot) {
      super(slot);
    }

    @Override
    void putLong(long value) {
      if (value != (int) value) {
        throw outOfRange();
      } else if (value == Integer.MIN_VALUE) {
        loseToNull();
      } else {
        buffer.appendInt((int) value);
      }
    }
  }

  static final class ToLong extends Appender {
    ToLong(Slot slot) {
      super(slot);
    }

    @Override
    void putLong(long value) {
      if (value == Long.MIN_VALUE) {
        loseToNull();
      } else {
        buffer.appendLong(value);
      }
    }
  }

  static final class ToFloat extends Appender {
    ToFloat(Slot slot) {
      super(slot);
    }

    @Override
    void putDouble(double value) {
      float rounded = (float) value;
      if (!Double.isFinite(value)) {
        lose(LossyKind.NAN, NOT_FINITE);
      } else if (!Float.isFinite(rounded)) {
        lose(LossyKind.NAN, "it is infinite as a FLOAT, which QuestDB takes for NULL");
      } else {
        if (rounded != value) {
          lose(LossyKind.ROUNDING, ROUNDED);
        }
        buffer.appendFloat(rounded);
      }
    }

    @Override
    void putLong(long value) {
      float rounded = (float) value;
      if ((long) rounded != value || value == Long.MAX_VALUE) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      buffer.appendFloat(rounded);
    }

    @Override
    void putDecimal(BigDecimal value) {
      float rounded = value.floatValue();
      if (Float.isFinite(rounded)
          && new BigDecimal(Float.toString(rounded)).compareTo(value) != 0) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      putDouble(rounded);
    }
  }

  static final class ToDouble extends Appender {
    ToDouble(Slot slot) {
      super(slot);
    }

    @Override
    void putDouble(double value) {
      if (Double.isFinite(value)) {
        buffer.appendDouble(value);
      } else {
        lose(LossyKind.NAN, NOT_FINITE);
      }
    }

    @Override
    void putLong(long value) {
      double rounded = (double) value;
      if ((long) rounded != value || value == Long.MAX_VALUE) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      buffer.appendDouble(rounded);
    }

    @Override
    void putDecimal(BigDecimal value) {
      double rounded = value.doubleValue();
      if (Double.isFinite(rounded) && BigDecimal.valueOf(rounded).compareTo(value) != 0) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      putDouble(rounded);
    }
  }

  static final class ToDecimal extends Appender {
    /** Unscaled values below this need no check and no rescaling. */
    private final long plainLimit;

    ToDecimal(Slot slot) {
      super(slot);
      int digits = Math.min(column.precision(), QwpType.DECIMAL64.maxPrecision());
      plainLimit =
          slot.field().scale() == column.scale() ? BigDecimal.TEN.pow(digits).longValueExact() : 0;
    }

    @Override
    void putUnscaledDecimal(long unscaled) {
      if (unscaled < plainLimit && unscaled > -plainLimit) {
        buffer.appendLong(unscaled);
      } else {
        super.putUnscaledDecimal(unscaled);
      }
    }

    @Override
    void putLong(long value) {
      putDecimal(BigDecimal.valueOf(value));
    }

    @Override
    void putString(String value) {
      putDecimal(Decimals.parse(value));
    }

    @Override
    void putDecimal(BigDecimal value) {
      // Counting digits first keeps a huge exponent from being expanded.
      long digits = (long) value.precision() - value.scale() + column.scale();
      boolean vanishes = value.signum() == 0 || digits < 0;
      if (!vanishes && digits > column.precision()) {
        throw tooManyDigits();
      }
      BigDecimal rounded =
          (vanishes ? BigDecimal.ZERO : value).setScale(column.scale(), RoundingMode.HALF_UP);
      if (rounded.compareTo(value) != 0) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      if (rounded.precision() > column.precision()) {
        throw tooManyDigits();
      }
      buffer.appendDecimal(rounded);
    }

    private static IllegalArgumentException tooManyDigits() {
      return new IllegalArgumentException("it has too many digits");
    }
  }

  static final class ToArray extends Appender {
    private static final long NULL_BITS = Double.doubleToRawLongBits(RowWriter.NULL_ELEMENT);

    ToArray(Slot slot) {
      super(slot);
    }

    @Override
    void putArray(int[] shape, double[] values) {
      if (shape.length != column.dimensions()) {
        throw new IllegalArgumentException("it has " + shape.length + " dimensions");
      }
      buffer.appendDoubleArray(shape, values);
      int count = 1;
      for (int length : shape) {
        count *= length;
      }
      for (int i = 0; i < count; i++) {
        if (!Double.isFinite(values[i]) && Double.doubleToRawLongBits(values[i]) != NULL_BITS) {
          lose(LossyKind.NAN, NOT_FINITE);
        }
      }
    }
  }
}
