package io.qwp.client.codec;

import io.qwp.client.internal.values.Ipv4;
import io.qwp.client.internal.values.Timestamps;
import io.qwp.client.types.DoubleArray;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.Long256;
import io.qwp.client.types.LongArray;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.UUID;

/** Values of every type, in the forms that {@link ColumnView#getObject} gives. */
public final class TestValues {
  private static final int[] CODE_POINTS = {'a', 'z', ' ', 0xE9, 0x7FF, 0x800, 0x4E2D, 0x1F600};

  private TestValues() {}

  /** A value that is not one of QuestDB's NULLs. Values of one type suit one column. */
  public static Object random(QwpType type, Random random) {
    return switch (type) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case CHAR -> (char) (1 + random.nextInt(0xD000));
      case INT -> random.nextInt() | 1;
      case LONG -> random.nextLong() | 1;
      case FLOAT -> (float) random.nextGaussian();
      case DOUBLE -> random.nextGaussian();
      case SYMBOL -> text(random, random.nextInt(3) == 0 ? 12 : 2);
      case VARCHAR -> text(random, 20);
      case BINARY -> bytes(random);
      case IPV4 -> Ipv4.format(random.nextInt() | 1);
      case DATE -> Instant.ofEpochMilli(jitter(random));
      case TIMESTAMP -> Instant.EPOCH.plus(jitter(random), ChronoUnit.MICROS);
      case TIMESTAMP_NANOS -> Instant.EPOCH.plusNanos(jitter(random));
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case LONG256 -> Long256.of(new BigInteger(256, random));
      case GEOHASH -> new GeoHash(random.nextInt(1 << 23), 23);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> decimal(type, random);
      case DOUBLE_ARRAY -> {
        int rows = 1 + random.nextInt(3);
        yield new DoubleArray(new int[] {rows, 2}, random.doubles(2L * rows).toArray());
      }
      case LONG_ARRAY -> LongArray.of(random.longs(random.nextInt(4)).toArray());
    };
  }

  static void append(ColumnBuffer column, Object value) {
    switch (column.type()) {
      case BOOLEAN -> column.appendBoolean((Boolean) value);
      case BYTE -> column.appendByte((Byte) value);
      case SHORT -> column.appendShort((Short) value);
      case CHAR -> column.appendChar((Character) value);
      case INT -> column.appendInt((Integer) value);
      case LONG -> column.appendLong((Long) value);
      case FLOAT -> column.appendFloat((Float) value);
      case DOUBLE -> column.appendDouble((Double) value);
      case SYMBOL, VARCHAR -> column.appendText((String) value);
      case BINARY -> column.appendBytes((byte[]) value, 0, ((byte[]) value).length);
      case IPV4 -> column.appendInt(Ipv4.parse((String) value));
      case DATE, TIMESTAMP, TIMESTAMP_NANOS ->
          column.appendLong(Timestamps.convert((Instant) value, column.type()));
      case UUID -> {
        UUID uuid = (UUID) value;
        column.appendLong128(uuid.getLeastSignificantBits(), uuid.getMostSignificantBits());
      }
      case LONG256 -> {
        Long256 words = (Long256) value;
        column.appendLong256(words.word0(), words.word1(), words.word2(), words.word3());
      }
      case GEOHASH -> {
        column.setParameter(((GeoHash) value).precisionBits());
        column.appendLong(((GeoHash) value).bits());
      }
      case DECIMAL64, DECIMAL128, DECIMAL256 -> {
        column.setParameter(((BigDecimal) value).scale());
        column.appendDecimal((BigDecimal) value);
      }
      case DOUBLE_ARRAY ->
          column.appendDoubleArray(((DoubleArray) value).shape(), ((DoubleArray) value).values());
      case LONG_ARRAY ->
          column.appendLongArray(((LongArray) value).shape(), ((LongArray) value).values());
    }
  }

  /** Times whose differences fall into every Gorilla bucket, and now and then into none. */
  private static long jitter(Random random) {
    int bits = random.nextInt(100) == 0 ? 40 : random.nextInt(16);
    return 1_700_000_000_000L + random.nextLong(1L << bits);
  }

  private static BigDecimal decimal(QwpType type, Random random) {
    BigInteger unscaled = new BigInteger(256, random).mod(BigInteger.TEN.pow(type.maxPrecision()));
    unscaled = unscaled.shiftRight(random.nextInt(3) * 50);
    return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), 4);
  }

  private static String text(Random random, int maxLength) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(maxLength + 1); left > 0; left--) {
      text.appendCodePoint(CODE_POINTS[random.nextInt(CODE_POINTS.length)]);
    }
    return text.toString();
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(9)];
    random.nextBytes(bytes);
    return bytes;
  }
}
