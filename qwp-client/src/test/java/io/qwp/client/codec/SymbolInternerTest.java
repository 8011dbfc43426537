package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.ProtocolException;
import io.qwp.client.internal.columns.RecentStrings;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SymbolInternerTest {
  /**
   * Keys that differ in one place or only in length, since hashing and comparing take shortcuts.
   */
  @Property(tries = 10, seed = "1")
  void behavesLikeAMapWhicheverWayASymbolIsGiven(@ForAll long seed) {
    Random random = new Random(seed);
    SymbolInterner symbols = new SymbolInterner();
    RecentStrings cache = symbols.cacheForColumn();
    Map<String, Integer> model = new HashMap<>();
    for (int step = 0; step < 5000; step++) {
      char[] units = new char[random.nextInt(40)];
      if (units.length > 0) {
        units[random.nextInt(units.length)] = "\0aé".charAt(random.nextInt(3));
      }
      String key = new String(units);
      byte[] framed = ("<" + key + ">".repeat(random.nextInt(9))).getBytes(UTF_8);
      int id =
          switch (random.nextInt(3)) {
            case 0 -> symbols.idOf(key, cache);
            case 1 -> symbols.idOf(new StringBuilder(key), cache);
            default -> symbols.idOf(framed, 1, key.getBytes(UTF_8).length);
          };
      assertThat(id).isEqualTo(model.computeIfAbsent(key, unused -> model.size()));
      if (random.nextInt(500) == 0) {
        int kept = random.nextInt(model.size() + 1);
        symbols.truncate(kept);
        model.values().removeIf(each -> each >= kept);
      }
    }
  }

  @Test
  void refusesTextThatIsNotUnicode() {
    SymbolInterner symbols = new SymbolInterner();
    RecentStrings cache = symbols.cacheForColumn();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> symbols.idOf(new byte[] {(byte) 0xC3}, 0, 1))
        .withMessageContaining("UTF-8");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> symbols.idOf("a\uD83D", cache))
        .withMessageContaining("surrogate");
    assertThat(symbols.size()).isZero();
  }

  @Test
  void aListTakesAnOverlapButNoGapAndNoSecondMeaning() {
    SymbolList list = new SymbolList();
    list.addDelta(delta(0, "a", "b"));
    list.addDelta(delta(1, "a", "b", "c"));

    assertThatThrownBy(() -> list.addDelta(delta(0, "x")))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("second meaning");
    assertThatThrownBy(() -> list.addDelta(delta(4, "a", "b", "c", "d", "e")))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("only 3 are known");
    assertThat(list.size()).isEqualTo(3);
  }

  private static Frame delta(int from, String... all) {
    SymbolInterner symbols = new SymbolInterner();
    RecentStrings cache = symbols.cacheForColumn();
    for (String symbol : all) {
      symbols.idOf(symbol, cache);
    }
    FrameEncoder encoder = new FrameEncoder();
    encoder.begin(true, symbols.entries(), from, all.length);
    return encoder.finish();
  }
}
