package io.qwp.client.internal.columns;

import io.qwp.client.internal.bytes.ByteReader;
import java.util.ArrayList;
import java.util.List;

/** The symbols that a message defines, as UTF-8, for the ids from {@code start} on. */
public record DictionaryDelta(int start, List<byte[]> entries) {
  public static DictionaryDelta read(ByteReader in) {
    int start = in.readCount("the first id of a dictionary delta", Integer.MAX_VALUE);
    return new DictionaryDelta(start, readEntries(in));
  }

  public static List<byte[]> readEntries(ByteReader in) {
    int count = in.readCount("the number of dictionary entries", in.remaining());
    List<byte[]> entries = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      entries.add(in.readBytes());
    }
    return entries;
  }
}
