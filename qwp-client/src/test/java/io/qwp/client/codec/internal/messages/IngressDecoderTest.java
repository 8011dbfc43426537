package io.qwp.client.codec.internal.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultColumn;
import io.qwp.client.codec.VectorFiles;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.types.GeoHash;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IngressDecoderTest {
  @ParameterizedTest
  @MethodSource("io.qwp.client.codec.VectorFiles#ingress")
  void givesBackTheRowsThatTheGoClientEncoded(String name) {
    JsonNode vector = VectorFiles.read(name);
    IngressDecoder decoder = new IngressDecoder();
    List<TableBlock> blocks = new ArrayList<>();
    for (byte[] frame : VectorFiles.frames(vector.get("frames"))) {
      blocks.addAll(decoder.decode(frame, 0, frame.length).tables());
    }

    assertThat(blocks).hasSize(vector.get("tables").size());
    for (int i = 0; i < blocks.size(); i++) {
      assertBlock(blocks.get(i), vector.get("tables").get(i));
    }
  }

  @Test
  void readsAColumnWithItsOwnDictionaryFromTheMiddleOfAnArray() {
    byte[] padded =
        HexFormat.of()
            .parseHex(
                "ffff51575031010101002d000000"
                    + "01740203017309017605000a"
                    + "000101610000"
                    + "01020700000000000000"
                    + "00e803000000000000d007000000000000ff");

    IngressMessage message = new IngressDecoder().decode(padded, 2, padded.length - 3);

    List<ColumnView> columns = message.tables().get(0).columns();
    assertThat(message.flags()).isEqualTo(1);
    assertThat(columns.get(0).getString(1)).isEqualTo("a");
    assertThat(columns.get(1).getObject(0)).isEqualTo(7L);
    assertThat(columns.get(1).isNull(1)).isTrue();
    assertThat(columns.get(2).getLong(1)).isEqualTo(2000);
  }

  @Test
  void needsTheSymbolsOfEarlierMessages() {
    List<byte[]> frames =
        VectorFiles.frames(VectorFiles.read("ingress/dictionary-delta.json").get("frames"));
    byte[] first = frames.get(0);
    byte[] second = frames.get(1);
    IngressDecoder decoder = new IngressDecoder();

    assertThatThrownBy(() -> decoder.decode(second, 0, second.length))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("only 0 symbols are known");

    int defined = decoder.decode(first, 0, first.length).deltaCount();
    assertThat(decoder.decode(second, 0, second.length).deltaStart())
        .isPositive()
        .isEqualTo(defined);
  }

  private static void assertBlock(TableBlock block, JsonNode expected) {
    assertThat(block.name()).isEqualTo(expected.get("name").asText());
    assertThat(block.rowCount()).isEqualTo(expected.get("rows").size());
    assertThat(block.columns())
        .map(view -> new ResultColumn(view.name(), view.type()))
        .isEqualTo(VectorFiles.columns(expected.get("columns")));
    for (int column = 0; column < block.columns().size(); column++) {
      ColumnView view = block.columns().get(column);
      assertThat(view.scale()).isEqualTo(expected.get("columns").get(column).path("scale").asInt());
      for (int row = 0; row < block.rowCount(); row++) {
        JsonNode cell = expected.get("rows").get(row).get(column);
        assertThat(view.getObject(row))
            .as("%s, row %d", view.name(), row)
            .isEqualTo(cell.isNull() ? goNull(view) : VectorFiles.value(view.type(), cell));
      }
    }
  }

  /** For these types the Go client writes a value in place of a bitmap. */
  private static Object goNull(ColumnView view) {
    return switch (view.type()) {
      case BOOLEAN -> false;
      case BYTE -> (byte) 0;
      case SHORT -> (short) 0;
      case CHAR -> (char) 0;
      case GEOHASH -> new GeoHash((1L << view.geoHashBits()) - 1, view.geoHashBits());
      default -> null;
    };
  }
}
