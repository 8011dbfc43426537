package io.qwp.client.table.write.internal.encode;

import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import java.util.HexFormat;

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
      if (value.length() != 1) {
        throw new IllegalArgumentException("a CHAR is exactly one UTF-16 unit");
      } else if (value.charAt(0) == 0) {
        loseToNull();
      } else {
        buffer.appendChar(value.charAt(0));
      }
    }
  }

  static final class ToUuid extends Appender {
    private static final int DIGITS = 32;

    ToUuid(Slot slot) {
      super(slot);
    }

    @Override
    void putString(String value) {
      // UUID.fromString would take "1-1-1-1-1", and refuse the form without hyphens.
      String digits = value.strip().replace("-", "");
      if (digits.length() != DIGITS) {
        throw new IllegalArgumentException("a UUID has 32 hex digits");
      }
      long high = HexFormat.fromHexDigitsToLong(digits, 0, DIGITS / 2);
      long low = HexFormat.fromHexDigitsToLong(digits, DIGITS / 2, DIGITS);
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
      Long256 value = Long256.parse(text);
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
      int address = Ipv4.parse(value);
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
      buffer.appendLong(GeoHash.parse(value, column.geoHashBits()).bits());
    }
  }
}
