package io.qwp.client.table.scan;

import static io.qwp.client.table.scan.internal.Hashing.mix;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.table.scan.internal.Hashing;
import java.util.List;

/**
 * Works out the fingerprints of a batch's rows, a column at a time. Stored positions hold them.
 *
 * <p>Each value adds a hash of itself and its column's name. What old rows show in an added column,
 * NULL or the zero of a type without NULL, adds nothing.
 */
final class Fingerprinter {
  private final int timeIndex;
  private final long keyBits;
  private final List<Source> key;
  private final List<Source> others;

  private record Source(int index, long seed) {}

  /** Covers the timestamp and so many of the identity's columns. */
  Fingerprinter(Scan scan, RowIdentity identity, int columns) {
    List<String> inBatch = RowIdentity.namesIn(scan);
    List<String> covered = identity.columns().subList(0, columns);
    this.timeIndex = scan.timeIndex();
    this.keyBits = identity.keyBits();
    this.key = identity.key().stream().map(name -> source(name, inBatch)).toList();
    this.others =
        covered.stream()
            .filter(name -> !identity.key().contains(name))
            .map(name -> source(name, inBatch))
            .toList();
  }

  private static Source source(String column, List<String> inBatch) {
    byte[] name = column.getBytes(UTF_8);
    return new Source(inBatch.indexOf(column), mix(Hashing.bytes(name, 0, name.length)));
  }

  long[] times(ResultBatch batch) {
    return longs(batch.column(timeIndex));
  }

  /** The values of a column of 8-byte values that has no NULL. */
  static long[] longs(ColumnView column) {
    long[] values = new long[column.rowCount()];
    column.packedValues().asLongBuffer().get(values);
    return values;
  }

  long[] prints(ResultBatch batch, long[] times) {
    long[] sums = times.clone();
    key.forEach(source -> add(batch.column(source.index), source.seed, sums));
    long[] keySums = keyBits == 0 ? sums : sums.clone();
    others.forEach(source -> add(batch.column(source.index), source.seed, sums));
    for (int row = 0; row < sums.length; row++) {
      long print = mix(sums[row]);
      sums[row] = keyBits == 0 ? print : (mix(~keySums[row]) & keyBits) | (print & ~keyBits);
    }
    return sums;
  }

  private static void add(ColumnView column, long seed, long[] sums) {
    switch (column.type()) {
      case LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS, DOUBLE -> addWords(column, seed, sums);
      case SYMBOL -> addSymbols(column, seed, sums);
      case VARCHAR, BINARY, DOUBLE_ARRAY, LONG_ARRAY -> addBytes(column, seed, sums);
      case BOOLEAN, BYTE, SHORT -> addValues(column, seed, sums, true);
      default -> addValues(column, seed, sums, false);
    }
  }

  private static void addWords(ColumnView column, long seed, long[] sums) {
    if (column.hasNulls()) {
      for (int row = 0; row < sums.length; row++) {
        sums[row] += column.isNull(row) ? 0 : mix(column.getWord(row, 0) + seed);
      }
    } else {
      long[] words = longs(column);
      for (int row = 0; row < sums.length; row++) {
        sums[row] += mix(words[row] + seed);
      }
    }
  }

  private static void addSymbols(ColumnView column, long seed, long[] sums) {
    SymbolDictionary dictionary = column.dictionary();
    if (dictionary.size() > sums.length) {
      addBytes(column, seed, sums);
      return;
    }
    long[] byId = new long[dictionary.size()];
    for (int row = 0; row < sums.length; row++) {
      if (!column.isNull(row)) {
        int id = column.getSymbolId(row);
        if (byId[id] == 0) {
          byId[id] = hashOfBytes(column, row, seed);
        }
        sums[row] += byId[id];
      }
    }
  }

  private static void addBytes(ColumnView column, long seed, long[] sums) {
    for (int row = 0; row < sums.length; row++) {
      sums[row] += column.isNull(row) ? 0 : hashOfBytes(column, row, seed);
    }
  }

  private static long hashOfBytes(ColumnView column, int row, long seed) {
    return mix(Hashing.bytes(column.bytes(row), column.offset(row), column.length(row)) + seed);
  }

  private static void addValues(ColumnView column, long seed, long[] sums, boolean zeroIsNull) {
    for (int row = 0; row < sums.length; row++) {
      if (!column.isNull(row)) {
        long value = RowHash.value(column, row);
        sums[row] += zeroIsNull && value == 0 ? 0 : mix(value + seed);
      }
    }
  }
}
