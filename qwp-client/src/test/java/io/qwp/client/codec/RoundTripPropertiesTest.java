package io.qwp.client.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.internal.frames.FrameCutter;
import io.qwp.client.codec.internal.frames.FrameRecutter;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/**
 * Random rows of every type, with NULLs and cancelled rows, decode to the values that were encoded.
 */
class RoundTripPropertiesTest {
  private static final int SMALLEST_CAP = 1200;

  /** Two tables of random rows, and the rows that should come back, table by table. */
  private static final class Batch {
    final SymbolInterner symbols = new SymbolInterner();
    final List<TableBuffer> tables = new ArrayList<>();
    final List<Map<String, Object>> expected = new ArrayList<>();

    Batch(long seed) {
      Random random = new Random(seed);
      for (String name : List.of("first", "second")) {
        TableBuffer table = new TableBuffer(name, symbols);
        double nullShare = new double[] {0, 0.3, 0.97}[random.nextInt(3)];
        for (int rows = 1 + random.nextInt(150); table.rowCount() < rows; ) {
          Map<String, Object> row = fill(table, nullShare, random);
          if (random.nextInt(5) == 0) {
            table.cancelRow();
          } else {
            // This encodes the open row, which must leave no trace.
            assertThat(new FrameEncoder().fitsOpenRow(table, SMALLEST_CAP)).isTrue();
            table.commitRow();
            expected.add(row);
          }
        }
        tables.add(table);
      }
    }

    private static Map<String, Object> fill(TableBuffer table, double nullShare, Random random) {
      Map<String, Object> row = new HashMap<>();
      for (QwpType type : QwpType.values()) {
        if (random.nextDouble() >= nullShare) {
          Object value = TestValues.random(type, random);
          TestValues.append(table.rowColumn(type.name(), type), value);
          row.put(type.name(), DecodedRows.comparable(value));
        }
      }
      return row;
    }
  }

  @Property(tries = 60, seed = "1")
  void framesStayWithinTheCapAndCommitOnce(
      @ForAll long seed,
      @ForAll boolean delta,
      @ForAll boolean gorilla,
      @ForAll @IntRange(min = SMALLEST_CAP, max = 60_000) int cap) {
    Batch batch = new Batch(seed);

    List<Frame> frames =
        new FrameCutter(new FrameEncoder(delta, gorilla)).cut(batch.tables, 0, cap, false);

    assertThat(DecodedRows.of(frames)).isEqualTo(batch.expected);
    assertThat(frames).allMatch(frame -> frame.length() <= cap);
    assertThat(frames)
        .filteredOn(frame -> !frame.isDeferred())
        .containsExactly(frames.get(frames.size() - 1));
  }

  @Property(tries = 30, seed = "2")
  void theRunningSizeIsAnUpperBound(@ForAll long seed, @ForAll boolean gorilla) {
    TableBuffer table = new Batch(seed).tables.get(0);

    assertThat((long) new FrameEncoder(true, gorilla).encode(table, 0, false).length())
        .isLessThanOrEqualTo(FrameEncoder.OVERHEAD + table.size() + table.symbols().bytesFrom(0));
  }

  @Property(tries = 30, seed = "3")
  void aFrameCutAgainKeepsItsRowsAndItsFlag(
      @ForAll long seed, @ForAll boolean delta, @ForAll boolean deferred) {
    Batch batch = new Batch(seed);
    FrameCutter cutter = new FrameCutter(new FrameEncoder(delta, true));
    Frame whole = cutter.cut(batch.tables, 0, Frame.MAX_BYTES, deferred).get(0);
    SymbolList symbols = new SymbolList();
    symbols.addDelta(whole);
    List<Frame> pieces = new ArrayList<>();
    new FrameCutter(new FrameEncoder())
        .cutSymbols(symbols, 0, symbols.size(), SMALLEST_CAP, frame -> pieces.add(frame.copy()));

    new FrameRecutter(new IngressFrameReader(symbols))
        .recut(whole, SMALLEST_CAP, piece -> pieces.add(piece.copy()));

    assertThat(DecodedRows.of(pieces)).isEqualTo(batch.expected);
    assertThat(pieces).allMatch(piece -> piece.length() <= SMALLEST_CAP);
    assertThat(pieces.remove(pieces.size() - 1).isDeferred()).isEqualTo(deferred);
    assertThat(pieces).allMatch(Frame::isDeferred);
  }
}
