package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.columns.DictionaryDelta;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The symbols of one query connection, by id. One thread adds symbols, and any thread may read
 * them.
 *
 * <p>An id never changes its meaning within one dictionary. When the server resets its cache, the
 * client starts a new dictionary, and earlier batches keep the old one. So a value derived from a
 * symbol can be cached under the dictionary's identity and the id.
 */
public final class SymbolDictionary {
  private volatile byte[][] entries = new byte[16][];
  private volatile int size;

  /** Decoded strings, filled lazily by readers. A race is harmless: the entry is decoded twice. */
  private @Nullable String[] texts = new String[0];

  /** Returns the number of symbols so far. Ids run from 0 to one less than that. */
  public int size() {
    return size;
  }

  /** Returns the symbol's UTF-8 bytes. The array is shared and must not be changed. */
  public byte[] getBytes(int id) {
    Objects.checkIndex(id, size);
    return entries[id];
  }

  /** Returns the symbol as a string, which is decoded on first use and then cached. */
  public String getString(int id) {
    @Nullable String[] known = texts;
    String text = id < known.length ? known[id] : null;
    return text != null ? text : decode(id);
  }

  /** Adds a symbol under the next id. The array is not copied. */
  @Internal
  public void add(byte[] utf8) {
    int id = size;
    if (id == entries.length) {
      entries = Arrays.copyOf(entries, 2 * id);
    }
    entries[id] = utf8;
    size = id + 1;
  }

  /**
   * Adds the delta's entries. An entry whose id already exists replaces the old one, which the
   * ingress protocol allows.
   */
  @Internal
  public void apply(DictionaryDelta delta) {
    if (delta.start() > size) {
      throw new ProtocolException(
          "a dictionary delta starts at id %d, but only %d symbols are known"
              .formatted(delta.start(), size));
    }
    int id = delta.start();
    for (byte[] utf8 : delta.entries()) {
      if (id < size) {
        entries[id] = utf8;
        texts = new String[0];
      } else {
        add(utf8);
      }
      id++;
    }
  }

  private String decode(int id) {
    String text = new String(getBytes(id), UTF_8);
    @Nullable String[] known = texts;
    if (id >= known.length) {
      known = Arrays.copyOf(known, entries.length);
      texts = known;
    }
    known[id] = text;
    return text;
  }
}
