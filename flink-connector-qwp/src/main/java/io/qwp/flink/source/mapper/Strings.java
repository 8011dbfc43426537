package io.qwp.flink.source.mapper;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.SymbolDictionary;
import io.qwp.client.types.QwpType;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/** Reads columns as strings. Symbols are cached by id for as long as their dictionary lives. */
final class Strings {
  /**
   * In a larger dictionary symbols seldom repeat, and caching them only adds garbage collection
   * work.
   */
  private static final int MAX_KEPT = 1 << 16;

  private @Nullable SymbolDictionary dictionary;
  private @Nullable StringData[] symbols = new StringData[0];

  StringData read(ColumnView view, int row) {
    if (view.type() == QwpType.SYMBOL) {
      int id = view.getSymbolId(row);
      StringData known =
          view.dictionary() == dictionary && id < symbols.length ? symbols[id] : null;
      return known != null ? known : remember(view.dictionary(), id);
    }
    if (view.type() == QwpType.VARCHAR) {
      return StringData.fromBytes(view.bytes(row), view.offset(row), view.length(row));
    }
    return StringData.fromString(
        view.type().isDecimal()
            ? Objects.requireNonNull(view.getDecimal(row)).toPlainString()
            : view.getString(row));
  }

  private StringData remember(SymbolDictionary current, int id) {
    if (id >= MAX_KEPT) {
      return StringData.fromBytes(current.getBytes(id));
    }
    if (current != dictionary) {
      dictionary = current;
      symbols = new StringData[0];
    }
    if (id >= symbols.length) {
      symbols = Arrays.copyOf(symbols, Math.min(MAX_KEPT, 2 * id + 1));
    }
    StringData symbol = StringData.fromBytes(current.getBytes(id));
    symbols[id] = symbol;
    return symbol;
  }
}
