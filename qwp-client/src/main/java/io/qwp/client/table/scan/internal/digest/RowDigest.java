package io.qwp.client.table.scan.internal.digest;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * An immutable multiset of rows, each identified by a 64-bit fingerprint. A {@link RowList} stores
 * every fingerprint, while a {@link RowSketch} summarizes any number of them in a fixed size.
 */
public sealed interface RowDigest permits RowList, RowSketch {

  /** The number of rows. */
  long size();

  /** The earliest timestamp. The digest must not be empty. */
  long first();

  /** The latest timestamp. The digest must not be empty. */
  long last();

  /** Estimates the size of the digest in a checkpoint. */
  long bytes();

  RowDigest plus(RowList rows);

  /** Returns a sketch of the same rows, with at most the given width. */
  RowSketch toSketch(int width);

  void write(DataOutput out) throws IOException;

  /** Reads what {@link #write} wrote. */
  static RowDigest read(DataInput in) throws IOException {
    int width = in.readUnsignedShort();
    return width == 0 ? RowList.read(in) : RowSketch.read(in, width);
  }
}
