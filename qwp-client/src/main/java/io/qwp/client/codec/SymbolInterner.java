package io.qwp.client.codec;

import io.qwp.client.internal.Internal;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.internal.bytes.LittleEndian;
import io.qwp.client.internal.bytes.Utf8;
import io.qwp.client.internal.columns.RecentStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives each distinct symbol an id, in order of first use. A lookup allocates nothing.
 *
 * <p>A symbol of up to 16 bytes is identified by its length and two words, so the usual lookup
 * compares no arrays. One thread uses an interner and all the table buffers that share it, one row
 * at a time.
 */
public final class SymbolInterner {
  private static final int INITIAL_SLOTS = 256;
  private static final int SPARSE_SLOTS = 1 << 14;
  private static final int INLINE_BYTES = 16;
  private static final int WORDS_PER_SLOT = 3;
  private static final int MAX_STRING_CACHES = 16;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** A random hash seed, so that input cannot be crafted to collide. */
  private final long seed = ThreadLocalRandom.current().nextLong();

  private final ByteWriter scratch = new ByteWriter();
  private final List<RecentStrings> recent = new ArrayList<>();
  private SymbolList entries = new SymbolList();

  /**
   * An open-addressing hash table. A slot has three longs: a tag with the length and the id plus 1,
   * the symbol's first word, and its last word. A tag of 0 marks a free slot.
   */
  private long[] slots = new long[INITIAL_SLOTS * WORDS_PER_SLOT];

  private int mask = INITIAL_SLOTS - 1;
  private int size;
  private int keptSize;
  private int longest;
  private int columns;

  /** Returns the number of distinct symbols so far, which is also the next id. */
  public int size() {
    return size;
  }

  /** Returns the symbols so far, in order of id. */
  public SymbolList entries() {
    return entries;
  }

  /** Returns how many bytes the symbols from {@code id} on take in a frame. */
  @Internal
  public int bytesFrom(int id) {
    return entries.bytesFrom(id);
  }

  /** Returns an upper bound of the length of any symbol since the last {@link #clear}. */
  @Internal
  public int longest() {
    return longest;
  }

  /** Returns the id of a symbol, or throws {@link IllegalArgumentException} for bad UTF-8. */
  @Internal
  public int idOf(byte[] utf8, int offset, int length) {
    // The common case has no loop, and is small enough for the JIT to inline.
    if (length <= INLINE_BYTES) {
      long head = head(utf8, offset, length);
      long tail = tail(utf8, offset, length);
      int id = idAt(slotOf(start(head, length), tail) * WORDS_PER_SLOT, head, tail, length);
      if (id >= 0) {
        return id;
      }
    }
    return probe(utf8, offset, length);
  }

  /** Returns the id of a symbol, the same as for its UTF-8 bytes. */
  int idOf(CharSequence text, RecentStrings cache) {
    if (!(text instanceof String string)) {
      return idOfEncoded(text);
    }
    int id = cache.idOf(string);
    if (id == RecentStrings.MISSING) {
      id = idOfEncoded(string);
      cache.put(string, id);
    }
    return id;
  }

  /**
   * Creates a cache for one column, so that a column with few values does not share a cache with
   * one that has thousands.
   */
  RecentStrings cacheForColumn() {
    if (recent.size() < MAX_STRING_CACHES) {
      recent.add(new RecentStrings());
    }
    return recent.get(Math.floorMod(columns++, MAX_STRING_CACHES));
  }

  /** Copies the symbols of {@code source} from id {@link #size()} on, keeping their ids. */
  @Internal
  public void catchUpWith(SymbolList source) {
    int end = source.size();
    scratch.clear();
    source.writeEntries(size, end, scratch);
    entries.addEntries(scratch.array(), 0, scratch.size(), end - size);
    while (size < end) {
      indexNext();
    }
    keep();
  }

  /** Removes the symbols from {@code newSize} on. They must not have been sent to a server. */
  @Internal
  public void truncate(int newSize) {
    if (newSize == size) {
      return;
    }
    // Removing in reverse order of insertion leaves no hole in any probe sequence.
    for (; size > newSize; size--) {
      slots[find(size - 1, size)] = 0;
    }
    entries.truncate(newSize);
    keptSize = Math.min(keptSize, newSize);
    recent.forEach(cache -> cache.forgetFrom(newSize));
  }

  /** Starts again from id 0. Clear the table buffers that hold the old ids too. */
  @Internal
  public void clear() {
    entries = new SymbolList();
    slots = new long[INITIAL_SLOTS * WORDS_PER_SLOT];
    mask = INITIAL_SLOTS - 1;
    size = 0;
    keptSize = 0;
    longest = 0;
    recent.forEach(cache -> cache.forgetFrom(0));
  }

  /** Marks the end of a committed row. */
  void keep() {
    keptSize = size;
  }

  /** Forgets the symbols that came after the last committed row. */
  void dropUnkept() {
    truncate(keptSize);
  }

  /** Returns the first id that was assigned after the last committed row. */
  int keptSize() {
    return keptSize;
  }

  private int idOfEncoded(CharSequence text) {
    scratch.clear();
    int length = scratch.writeUtf8(text);
    return idOf(scratch.array(), 0, length);
  }

  private int probe(byte[] utf8, int offset, int length) {
    long head = head(utf8, offset, length);
    long tail = tail(utf8, offset, length);
    for (int slot = firstSlot(utf8, offset, length); ; slot++) {
      int at = (slot & mask) * WORDS_PER_SLOT;
      if (slots[at] == 0) {
        return add(utf8, offset, length);
      }
      int id = idAt(at, head, tail, length);
      if (id >= 0 && (length <= INLINE_BYTES || entries.matches(id, utf8, offset, length))) {
        return id;
      }
    }
  }

  /**
   * Returns the id in this slot if it holds a symbol with these words and this length, or else -1.
   */
  private int idAt(int at, long head, long tail, int length) {
    long[] table = slots;
    long tag = table[at];
    long difference = (table[at + 1] ^ head) | (table[at + 2] ^ tail) | ((tag >>> 32) ^ length);
    return difference == 0 ? (int) tag - 1 : -1;
  }

  private int add(byte[] utf8, int offset, int length) {
    // Invalid UTF-8 must not enter the dictionary, because it would be sent again, and
    // refused, on every later connection.
    if (!Utf8.isValid(utf8, offset, length)) {
      throw new IllegalArgumentException("the symbol is not valid UTF-8");
    }
    int id = entries.add(utf8, offset, length);
    indexNext();
    return id;
  }

  private void indexNext() {
    // Each extra probe costs a mispredicted branch, so a small table is kept sparse.
    if ((mask < SPARSE_SLOTS ? 8 : 2) * size > mask) {
      mask = 2 * mask + 1;
      slots = new long[(mask + 1) * WORDS_PER_SLOT];
      for (int id = 0; id < size; id++) {
        index(id);
      }
    }
    index(size++);
  }

  private void index(int id) {
    int offset = entries.valueOffset(id);
    int length = entries.valueLength(id);
    int at = find(id, 0);
    slots[at] = ((long) length << 32) | (id + 1);
    slots[at + 1] = head(entries.array(), offset, length);
    slots[at + 2] = tail(entries.array(), offset, length);
    longest = Math.max(longest, length);
  }

  /** The first slot on this symbol's probe sequence whose tag has these low 32 bits. */
  private int find(int id, int lowTag) {
    int slot = firstSlot(entries.array(), entries.valueOffset(id), entries.valueLength(id));
    while ((int) slots[(slot & mask) * WORDS_PER_SLOT] != lowTag) {
      slot++;
    }
    return (slot & mask) * WORDS_PER_SLOT;
  }

  private int firstSlot(byte[] bytes, int offset, int length) {
    long hash = start(head(bytes, offset, length), length);
    for (int at = Long.BYTES; at < length - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ LittleEndian.getLong(bytes, offset + at));
    }
    return slotOf(hash, tail(bytes, offset, length));
  }

  private long start(long head, int length) {
    return mix(head ^ seed) + length;
  }

  /** Use the top bits of the product, since only they depend on all input bits. */
  private int slotOf(long hash, long tail) {
    return (int) (((hash ^ tail) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
  }

  private static long mix(long value) {
    long product = value * GOLDEN_RATIO;
    return product ^ (product >>> 32);
  }

  private static long head(byte[] bytes, int offset, int length) {
    long word = LittleEndian.getLongPadded(bytes, offset);
    return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
  }

  private static long tail(byte[] bytes, int offset, int length) {
    return length > Long.BYTES ? LittleEndian.getLong(bytes, offset + length - Long.BYTES) : 0;
  }
}
