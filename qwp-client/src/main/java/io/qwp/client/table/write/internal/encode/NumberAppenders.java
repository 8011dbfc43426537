package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.values.Decimals;
import io.qwp.client.internal.values.ValueForms;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.LossyKind;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ArrayShape;
import java.math.BigDecimal;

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
        if (!ValueForms.fitsFloat(value)) {
          lose(LossyKind.ROUNDING, ROUNDED);
        }
        buffer.appendFloat(rounded);
      }
    }

    @Override
    void putLong(long value) {
      if (!ValueForms.fitsFloat(value)) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      buffer.appendFloat((float) value);
    }

    @Override
    void putDecimal(BigDecimal value) {
      float rounded = value.floatValue();
      if (Float.isFinite(rounded) && !ValueForms.fitsFloat(value)) {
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
      if (!ValueForms.fitsDouble(value)) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      buffer.appendDouble((double) value);
    }

    @Override
    void putDecimal(BigDecimal value) {
      double rounded = value.doubleValue();
      if (Double.isFinite(rounded) && !ValueForms.fitsDouble(value)) {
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
      BigDecimal rounded = Decimals.round(value, column.precision(), column.scale());
      if (rounded == null) {
        throw new IllegalArgumentException("it has too many digits");
      }
      if (rounded.compareTo(value) != 0) {
        lose(LossyKind.ROUNDING, ROUNDED);
      }
      buffer.appendDecimal(rounded);
    }
  }

  static final class ToArray extends Appender {
    ToArray(Slot slot) {
      super(slot);
    }

    @Override
    void putArray(int[] shape, double[] values) {
      if (shape.length != column.dimensions()) {
        throw new IllegalArgumentException("it has " + shape.length + " dimensions");
      }
      buffer.appendDoubleArray(shape, values);
      int count = ArrayShape.elementCount(shape);
      for (int i = 0; i < count; i++) {
        if (!Double.isFinite(values[i]) && !ArrayWriter.isNullElement(values[i])) {
          lose(LossyKind.NAN, NOT_FINITE);
        }
      }
    }
  }
}
