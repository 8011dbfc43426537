package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.values.ValueForms;
import io.qwp.client.types.Long256;
import java.util.UUID;

/** The appenders of text and binary columns, and of the columns that are written from text. */
final class TextAppenders {
  private TextAppenders() {}

  static final class ToText extends Appender {
    ToText(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      buffer.appendText(value);
    }

    @Override
    void putUtf8(byte[] bytes, int offset, int length) {
      buffer.appendBytes(bytes, offset, length);
    }
  }

  static final class ToBinary extends Appender {
    ToBinary(Slot slot) {
      super(slot);
    }

    @Override
    void putBytes(byte[] bytes, int offset, int length) {
      buffer.appendBytes(bytes, offset, length);
    }
  }

  static final class ToChar extends Appender {
    ToChar(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      char character = ValueForms.character(value);
      if (character == 0) {
        loseToNull();
      } else {
        buffer.appendChar(character);
      }
    }
  }

  static final class ToUuid extends Appender {
    ToUuid(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      UUID uuid = ValueForms.uuid(value);
      long high = uuid.getMostSignificantBits();
      long low = uuid.getLeastSignificantBits();
      if (high == Long.MIN_VALUE && low == Long.MIN_VALUE) {
        loseToNull();
      } else {
        buffer.appendLong128(low, high);
      }
    }
  }

  static final class ToLong256 extends Appender {
    private static final Long256 NULL =
        new Long256(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);

    ToLong256(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String text) {
      Long256 value = ValueForms.long256(text);
      if (value.equals(NULL)) {
        loseToNull();
      } else {
        buffer.appendLong256(value.word0(), value.word1(), value.word2(), value.word3());
      }
    }
  }

  static final class ToIpv4 extends Appender {
    ToIpv4(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      int address = ValueForms.ipv4(value);
      if (address == 0) {
        loseToNull();
      } else {
        buffer.appendInt(address);
      }
    }
  }

  static final class ToGeoHash extends Appender {
    ToGeoHash(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      buffer.appendLong(ValueForms.geoHash(value, column.geoHashBits()).bits());
    }
  }
}
