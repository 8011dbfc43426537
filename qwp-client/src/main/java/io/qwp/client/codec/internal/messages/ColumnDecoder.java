package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.Scratch;
import io.qwp.client.internal.columns.ColumnValues;
import io.qwp.client.internal.columns.DictionaryDelta;
import io.qwp.client.internal.columns.GorillaDecoder;
import io.qwp.client.internal.columns.NullMap;
import io.qwp.client.types.GeoHash;
import io.qwp.client.types.QwpType;
import io.qwp.client.types.internal.ArrayShape;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the columns of a table block into views, for both ingress frames and query results. All
 * validation happens here, so a view's getters never meet a malformed value. Memory is allocated
 * only for values whose bytes are present in the message, so a false count cannot exhaust the heap.
 */
final class ColumnDecoder {
  private static final int ENCODING_PLAIN = 0;
  private static final int ENCODING_GORILLA = 1;

  private final ByteReader in;
  private final Scratch scratch;
  private final Set<QwpType> encodedTypes;
  private final @Nullable SymbolDictionary connectionDictionary;

  /**
   * Creates a decoder for one message.
   *
   * @param encodedTypes the types whose values follow an encoding byte
   * @param connectionDictionary null if each SYMBOL column brings its own dictionary
   */
  ColumnDecoder(
      ByteReader in,
      Scratch scratch,
      Set<QwpType> encodedTypes,
      @Nullable SymbolDictionary connectionDictionary) {
    this.in = in;
    this.scratch = scratch;
    this.encodedTypes = encodedTypes;
    this.connectionDictionary = connectionDictionary;
  }

  ColumnView[] decode(List<ResultColumn> columns, int rowCount) {
    ColumnView[] views = new ColumnView[columns.size()];
    for (int i = 0; i < views.length; i++) {
      ResultColumn column = columns.get(i);
      try {
        NullMap nulls = NullMap.read(in, rowCount, scratch);
        int count = nulls == null ? rowCount : nulls.valueCount();
        SymbolDictionary dictionary = column.type() == QwpType.SYMBOL ? dictionary() : null;
        ColumnValues values =
            dictionary != null ? symbols(count, dictionary) : values(column.type(), count);
        views[i] = new ColumnView(column, rowCount, nulls, values, dictionary);
      } catch (ProtocolException e) {
        throw new ProtocolException(
            "%s column '%s' is malformed: %s"
                .formatted(column.type(), column.name(), e.getMessage()),
            e);
      }
    }
    return views;
  }

  private ColumnValues values(QwpType type, int count) {
    return switch (type) {
      case BOOLEAN -> slice((count + 7) / 8, 0);
      case VARCHAR, BINARY -> ranges(count);
      case DOUBLE_ARRAY, LONG_ARRAY -> arrays(count);
      case GEOHASH -> geoHashes(count);
      case DECIMAL64, DECIMAL128, DECIMAL256 -> {
        int scale = in.readU8();
        yield slice((long) count * type.width(), scale);
      }
      default ->
          encodedTypes.contains(type) ? encoded(count) : slice((long) count * type.width(), 0);
    };
  }

  private ColumnValues slice(long length, int parameter) {
    return ColumnValues.fixed(in.array(), in.skip(length), (int) length, parameter);
  }

  private ColumnValues encoded(int count) {
    int encoding = in.readU8();
    return switch (encoding) {
      case ENCODING_PLAIN -> slice((long) count * Long.BYTES, 0);
      case ENCODING_GORILLA ->
          ColumnValues.fixed(GorillaDecoder.decode(in, count, scratch), 0, count * Long.BYTES, 0);
      default -> throw new ProtocolException("unknown timestamp encoding " + encoding);
    };
  }

  private ColumnValues geoHashes(int count) {
    int bits = in.readCount("the geohash precision", GeoHash.MAX_BITS);
    if (bits == 0) {
      throw new ProtocolException("the geohash precision is 0 bits");
    }
    return slice((long) count * ((bits + 7) / 8), bits);
  }

  /** Returns the connection's dictionary, or reads the one that precedes the column's ids. */
  private SymbolDictionary dictionary() {
    if (connectionDictionary != null) {
      return connectionDictionary;
    }
    SymbolDictionary own = new SymbolDictionary();
    DictionaryDelta.readEntries(in).forEach(own::add);
    return own;
  }

  /** The values of a SYMBOL column are 32-bit ids. */
  private ColumnValues symbols(int count, SymbolDictionary dictionary) {
    in.require(count);
    byte[] ids = scratch.take(count * Integer.BYTES);
    in.readSymbolIds(ids, count, dictionary.size() - 1);
    return ColumnValues.fixed(ids, 0, count * Integer.BYTES, 0);
  }

  private ColumnValues ranges(int count) {
    byte[] array = in.array();
    int offsets = in.skip((count + 1L) * Integer.BYTES);
    int end = LittleEndian.getInt(array, offsets);
    boolean ascending = end == 0;
    for (int i = 1; i <= count; i++) {
      int next = LittleEndian.getInt(array, offsets + i * Integer.BYTES);
      ascending &= next >= end;
      end = next;
    }
    if (!ascending) {
      throw new ProtocolException("its offsets do not ascend from 0");
    }
    return ColumnValues.variable(array, in.skip(end), end, array, offsets);
  }

  private ColumnValues arrays(int count) {
    in.require(count * (1L + Integer.BYTES));
    byte[] offsets = scratch.take((count + 1) * Integer.BYTES);
    int start = in.position();
    LittleEndian.putInt(offsets, 0, 0);
    for (int i = 1; i <= count; i++) {
      skipArray();
      LittleEndian.putInt(offsets, i * Integer.BYTES, in.position() - start);
    }
    return ColumnValues.variable(in.array(), start, in.position() - start, offsets, 0);
  }

  private void skipArray() {
    int dimensions = in.readU8();
    if (dimensions < 1 || dimensions > ArrayShape.MAX_DIMENSIONS) {
      throw new ProtocolException("an array has " + dimensions + " dimensions, not 1 to 32");
    }
    long elements = 1;
    for (int i = 0; i < dimensions; i++) {
      int length = in.readInt();
      if (length < 0 || length > ArrayShape.MAX_LENGTH) {
        throw new ProtocolException(
            "an array dimension is " + length + " long, not 0 to " + ArrayShape.MAX_LENGTH);
      }
      // Saturates, because a later dimension of 0 still makes the array empty.
      elements = Math.min(elements * length, Integer.MAX_VALUE);
    }
    in.skip(elements * Long.BYTES);
  }
}
