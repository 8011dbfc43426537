package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.error.ProtocolException;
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
  private volatile Entry[] entries = new Entry[16];
  private volatile int size;

  public int size() {
    return size;
  }

  /** The entry's UTF-8. The array is shared and must not be changed. */
  public byte[] getBytes(int id) {
    return entry(id).utf8;
  }

  /** The entry's text, which is decoded on first use. */
  public String getString(int id) {
    Entry entry = entry(id);
    // A race only decodes twice.
    String text = entry.text;
    if (text == null) {
      text = new String(entry.utf8, UTF_8);
      entry.text = text;
    }
    return text;
  }

  /** Gives the next id to {@code utf8}, which is kept rather than copied. */
  public void add(byte[] utf8) {
    int id = size;
    if (id == entries.length) {
      entries = Arrays.copyOf(entries, 2 * id);
    }
    entries[id] = new Entry(utf8);
    size = id + 1;
  }

  /** Adds the delta's entries. Those that overlap replace the old ones, which ingress allows. */
  void apply(DictionaryDelta delta) {
    if (delta.start() > size) {
      throw new ProtocolException(
          "a dictionary delta starts at id %d, but only %d symbols are known"
              .formatted(delta.start(), size));
    }
    int id = delta.start();
    for (byte[] utf8 : delta.entries()) {
      if (id < size) {
        entries[id] = new Entry(utf8);
      } else {
        add(utf8);
      }
      id++;
    }
  }

  private Entry entry(int id) {
    Objects.checkIndex(id, size);
    return entries[id];
  }

  private static final class Entry {
    final byte[] utf8;
    @Nullable String text;

    Entry(byte[] utf8) {
      this.utf8 = utf8;
    }
  }
}
