package io.qwp.server.ingress;

import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import java.util.ArrayList;
import java.util.List;

/**
 * The symbols of a connection, or of one column of one block. An id never changes its meaning:
 * QuestDB tolerates that, but the protocol does not promise it, so this server refuses it.
 */
final class SymbolDictionary {
  private static final int MAX_ENTRIES = 2_000_000;

  private final List<String> entries = new ArrayList<>();

  /** Reads the dictionary that precedes a column's ids. */
  static SymbolDictionary readColumnDictionary(WireReader in) {
    SymbolDictionary dictionary = new SymbolDictionary();
    dictionary.readEntries(in, 0, in.varint(MAX_ENTRIES, "dictionary size"));
    return dictionary;
  }

  void applyDelta(WireReader in) {
    int start = in.varint(MAX_ENTRIES, "dictionary start");
    int count = in.varint(MAX_ENTRIES - start, "dictionary count");
    if (start > entries.size()) {
      throw Status.DICTIONARY_GAP.because(
          "symbol dictionary gap [start=" + start + ", size=" + entries.size() + ']');
    }
    readEntries(in, start, count);
  }

  int size() {
    return entries.size();
  }

  String get(int id) {
    return entries.get(id);
  }

  private void readEntries(WireReader in, int start, int count) {
    for (int id = start; id < start + count; id++) {
      String symbol = in.string(Integer.MAX_VALUE, "symbol");
      if (id == entries.size()) {
        entries.add(symbol);
      } else if (!entries.get(id).equals(symbol)) {
        throw Status.PARSE_ERROR.because("symbol id " + id + " is given a second meaning");
      }
    }
  }
}
