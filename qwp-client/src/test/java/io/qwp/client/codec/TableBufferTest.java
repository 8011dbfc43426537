package io.qwp.client.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.types.QwpType;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableBufferTest {
  private final SymbolInterner symbols = new SymbolInterner();
  private final TableBuffer table = new TableBuffer("t", symbols);
  private final FrameEncoder encoder = new FrameEncoder();

  @Test
  void encodesAMessageWithItsOwnDictionaryAsTheProtocolSpellsIt() {
    ColumnBuffer symbol = table.column("s", QwpType.SYMBOL);
    ColumnBuffer value = table.column("v", QwpType.LONG);
    ColumnBuffer time = table.column("", QwpType.TIMESTAMP);
    symbol.appendText("a");
    value.appendLong(7);
    time.appendLong(1000);
    table.commitRow();
    symbol.appendText("a");
    time.appendLong(2000);
    table.commitRow();

    assertThat(hex(new FrameEncoder(false, false).encode(table, 0, true)))
        .isEqualTo(
            "51575031010101002d000000"
                + "01740203017309017605000a"
                + "000101610000"
                + "01020700000000000000"
                + "00e803000000000000d007000000000000");
  }

  @Test
  void controlFramesAreBareHeaders() {
    assertThat(hex(Frame.commit())).isEqualTo("515750310100000000000000");
    assertThat(hex(Frame.rollback())).isEqualTo("515750310121000000000000");
  }

  @Test
  void ipv4HasItsFirstOctetInTheTopByte() {
    table.column("a", QwpType.IPV4).appendInt(0xC0A80102);
    table.commitRow();

    assertThat(hex(encoder.encode(table, 0, false))).endsWith("0201a8c0");
  }

  @Test
  void aCancelledRowLeavesNoValueSymbolColumnOrUnit() {
    table.rowColumn("time", QwpType.TIMESTAMP).appendTimestamp(5, QwpType.TIMESTAMP);
    table.commitRow();
    String before = hex(encoder.encode(table, 0, false));
    long sizeBefore = table.size();

    table.rowColumn("time", QwpType.TIMESTAMP_NANOS).appendTimestamp(1, QwpType.TIMESTAMP_NANOS);
    table.rowColumn("NEW", QwpType.SYMBOL).appendText("leak");
    table.cancelRow();

    assertThat(hex(encoder.encode(table, 0, false))).isEqualTo(before);
    assertThat(table.size()).isEqualTo(sizeBefore);
    assertThat(table.rowColumn("new", QwpType.LONG).name()).isEqualTo("new");
  }

  @Test
  void aCancelledFirstRowKeepsTheDeclaredColumns() {
    ColumnBuffer value = table.column("v", QwpType.LONG);
    value.appendLong(1);
    table.cancelRow();
    value.appendLong(2);
    table.commitRow();

    assertThat(DecodedRows.of(List.of(encoder.encode(table, 0, false))))
        .containsExactly(Map.of("v", 2L));
  }

  @Test
  void aBlockNeverHasMoreRowsThanAServerTakes() {
    for (int i = 0; i <= TableBuffer.MAX_BLOCK_ROWS; i++) {
      table.commitRow();
    }

    assertThat(new IngressFrameReader(symbols.entries()).tables(encoder.encode(table, 0, false)))
        .extracting(TableBlock::rowCount)
        .containsExactly(TableBuffer.MAX_BLOCK_ROWS, 1);
  }

  @Test
  void refusesAnAppendOfAnotherTypeAndTooManyColumns() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.column("v", QwpType.LONG).appendDouble(1))
        .withMessage("a LONG column cannot take a double");
    for (int i = 1; i < TableBuffer.MAX_COLUMNS; i++) {
      table.column("c" + i, QwpType.INT);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.column("extra", QwpType.INT))
        .withMessageContaining("at most 2048 columns");
  }

  @Test
  void stagingAndEncodingAllocateNothingPerRow() {
    ColumnBuffer symbol = table.column("s", QwpType.SYMBOL);
    ColumnBuffer text = table.column("v", QwpType.VARCHAR);
    ColumnBuffer sparse = table.column("d", QwpType.DOUBLE);
    ColumnBuffer time = table.column("", QwpType.TIMESTAMP);
    byte[] key = "ETH-USD".getBytes(UTF_8);
    Runnable frame =
        () -> {
          table.clear();
          for (int i = 0; i < 50_000; i++) {
            symbol.appendBytes(key, 0, 1 + i % key.length);
            text.appendText("naïve");
            if (i % 3 == 0) {
              sparse.appendDouble(i);
            }
            time.appendLong(i);
            table.commitRow();
          }
          encoder.encode(table, 0, false);
        };
    frame.run();

    assertThat(Allocations.bytesDuring(frame)).isLessThan(5000);
  }

  private static String hex(Frame frame) {
    return HexFormat.of().formatHex(frame.copy().array());
  }
}
