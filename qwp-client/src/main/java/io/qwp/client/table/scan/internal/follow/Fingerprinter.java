package io.qwp.client.table.scan.internal.follow;

import static io.qwp.client.table.scan.internal.digest.Hashing.mix;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.table.scan.internal.cursor.RowHash;
import io.qwp.client.table.scan.internal.digest.Hashing;
import io.qwp.client.table.scan.internal.position.KeyBook;
import io.qwp.client.table.scan.internal.position.RowIdentity;
import io.qwp.client.table.scan.internal.query.Scan;
import java.nio.IntBuffer;
import java.util.List;

/**
 * Computes the fingerprints of a batch's rows, one column at a time. Fingerprints are stored in
 * checkpoints, so the computation must never change. Not thread-safe.
 *
 * <p>Each value contributes a hash of itself and its column's name. NULL contributes nothing, and
 * neither does zero in a type that has no NULL. Adding a column to the table therefore leaves the
 * fingerprints of old rows unchanged.
 */
final class Fingerprinter {
  private final KeyBook book;
  private final int timeIndex;
  private final long keyBits;
  private final List<Source> key;
  private final List<Source> others;

  private long[] times = new long[0];
  private long[] sums = times;
  private long[] keySums = times;
  private long[] words = times;
  private int[] symbolIds = new int[0];

  private record Source(int index, long seed) {}

  /**
   * Creates a fingerprinter for the timestamp and the first {@code columns} columns of the
   * identity. It records each key in the book.
   */
  Fingerprinter(Scan scan, RowIdentity identity, int columns, KeyBook book) {
    this.book = book;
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

  /**
   * Fills {@link #times} and {@link #prints} for the batch. The arrays may be longer than the
   * batch.
   */
  void read(ResultBatch batch) {
    int rows = batch.rowCount();
    if (times.length < rows) {
      times = new long[rows];
      sums = new long[rows];
      keySums = new long[rows];
      words = new long[rows];
      symbolIds = new int[rows];
    }
    copy(batch.column(timeIndex), times);
    System.arraycopy(times, 0, sums, 0, rows);
    key.forEach(source -> add(batch.column(source.index), source.seed));
    if (keyBits != 0 || book.entries() != null) {
      System.arraycopy(sums, 0, keySums, 0, rows);
      book.note(
          key.stream().map(source -> batch.column(source.index)).toList(), times, keySums, rows);
    }
    others.forEach(source -> add(batch.column(source.index), source.seed));
    for (int row = 0; row < rows; row++) {
      sums[row] = mix(sums[row]);
    }
    for (int row = 0; keyBits != 0 && row < rows; row++) {
      sums[row] = (hashOfKey(keySums[row]) & keyBits) | (sums[row] & ~keyBits);
    }
  }

  long[] times() {
    return times;
  }

  long[] prints() {
    return sums;
  }

  /** Returns, for each row, the sum of its timestamp and the hashes of its key columns. */
  long[] keySums() {
    return keySums;
  }

  static long hashOfKey(long keySum) {
    return mix(~keySum);
  }

  /** Copies a column of 8-byte values, which must not contain NULL. */
  private static void copy(ColumnView column, long[] target) {
    column.packedValues().asLongBuffer().get(target, 0, column.rowCount());
  }

  /**
   * Hashes one value. The function is one-to-one for each seed, so a change to a single column
   * always changes the fingerprint.
   */
  private static long term(long value, long seed) {
    return ((value ^ (value >>> 32)) + seed) * (seed | 1);
  }

  private void add(ColumnView column, long seed) {
    switch (column.type()) {
      case LONG, DATE, TIMESTAMP, TIMESTAMP_NANOS, DOUBLE -> addWords(column, seed);
      case SYMBOL -> addSymbols(column, seed);
      case VARCHAR, BINARY, DOUBLE_ARRAY, LONG_ARRAY -> addBytes(column, seed);
      case BOOLEAN, BYTE, SHORT -> addValues(column, seed, true);
      default -> addValues(column, seed, false);
    }
  }

  private void addWords(ColumnView column, long seed) {
    int rows = column.rowCount();
    if (column.hasNulls()) {
      for (int row = 0; row < rows; row++) {
        sums[row] += column.isNull(row) ? 0 : term(column.getWord(row, 0), seed);
      }
    } else {
      copy(column, words);
      for (int row = 0; row < rows; row++) {
        sums[row] += term(words[row], seed);
      }
    }
  }

  private void addSymbols(ColumnView column, long seed) {
    int rows = column.rowCount();
    SymbolDictionary dictionary = column.dictionary();
    int symbols = dictionary.size();
    if (symbols > rows) {
      addBytes(column, seed);
      return;
    }
    long[] terms = words;
    for (int id = 0; id < symbols; id++) {
      byte[] text = dictionary.getBytes(id);
      terms[id] = term(Hashing.bytes(text, 0, text.length), seed);
    }
    IntBuffer packed = column.packedValues().asIntBuffer();
    packed.get(symbolIds, 0, Math.min(rows, packed.remaining()));
    if (column.hasNulls()) {
      for (int row = 0, next = 0; row < rows; row++) {
        sums[row] += column.isNull(row) ? 0 : terms[symbolIds[next++]];
      }
    } else {
      for (int row = 0; row < rows; row++) {
        sums[row] += terms[symbolIds[row]];
      }
    }
  }

  private void addBytes(ColumnView column, long seed) {
    for (int row = 0; row < column.rowCount(); row++) {
      sums[row] += column.isNull(row) ? 0 : termOfBytes(column, row, seed);
    }
  }

  private static long termOfBytes(ColumnView column, int row, long seed) {
    return term(Hashing.bytes(column.bytes(row), column.offset(row), column.length(row)), seed);
  }

  private void addValues(ColumnView column, long seed, boolean zeroIsNull) {
    for (int row = 0; row < column.rowCount(); row++) {
      if (!column.isNull(row)) {
        long value = RowHash.value(column, row);
        sums[row] += zeroIsNull && value == 0 ? 0 : term(value, seed);
      }
    }
  }
}
