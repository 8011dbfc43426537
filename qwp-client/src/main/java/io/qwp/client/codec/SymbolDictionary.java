package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.Internal;
import io.qwp.client.internal.columns.DictionaryDelta;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The symbols of one connection, by id. One thread adds; any thread may read.
 *
 * <p>In query results an id never changes its meaning: a cache reset starts a new dictionary, and
 * earlier batches keep the old one. Whatever is derived from entries can be cached by the
 * dictionary's identity and the id.
 */
public final class SymbolDictionary {
  private volatile byte[][] entries = new byte[16][];
  private volatile int size;

  /** Filled by readers as they need it. A race only decodes twice. */
  private @Nullable String[] texts = new String[0];

  public int size() {
    return size;
  }

  /** The entry's UTF-8. The array is shared and must not be changed. */
  public byte[] getBytes(int id) {
    Objects.checkIndex(id, size);
    return entries[id];
  }

  /** The entry's text, which is decoded on first use. */
  public String getString(int id) {
    @Nullable String[] known = texts;
    String text = id < known.length ? known[id] : null;
    return text != null ? text : decode(id);
  }

  /** Gives the next id to {@code utf8}, which is kept rather than copied. */
  @Internal
  public void add(byte[] utf8) {
    int id = size;
    if (id == entries.length) {
      entries = Arrays.copyOf(entries, 2 * id);
    }
    entries[id] = utf8;
    size = id + 1;
  }

  /** Adds the delta's entries. Those that overlap replace the old ones, which ingress allows. */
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
