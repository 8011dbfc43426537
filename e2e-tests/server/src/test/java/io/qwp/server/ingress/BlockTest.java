package io.qwp.server.ingress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.server.support.Bytes;
import io.qwp.server.support.Spelling;
import io.qwp.server.support.Vectors;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Memory;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.WireType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlockTest {
  private final Block block = new Block();
  private final SymbolDictionary symbols = new SymbolDictionary();

  @ParameterizedTest
  @MethodSource("io.qwp.server.support.Vectors#ingress")
  void decodesTheListedRows(JsonNode vector) {
    Iterator<JsonNode> expected = vector.get("tables").iterator();
    for (byte[] frame : Vectors.frames(vector.get("frames"))) {
      decode(frame, decoded -> assertMatches(expected.next()));
    }
    assertThat(expected).isExhausted();
  }

  @ParameterizedTest
  @MethodSource("io.qwp.server.support.Vectors#ingress")
  void rejectsAPayloadThatIsCutShort(JsonNode vector) {
    byte[] frame = Vectors.frames(vector.get("frames")).get(0);
    int payload = frame.length - Header.SIZE;
    for (int length = payload - 1; length >= 0; length -= 1 + payload / 40) {
      byte[] cut = frame.clone();
      System.arraycopy(new Bytes().fixed(4, length).toArray(), 0, cut, 8, 4);
      assertThatThrownBy(() -> decode(cut, decoded -> {})).isInstanceOf(Rejection.class);
    }
  }

  private void decode(byte[] frame, Consumer<Block> each) {
    Vectors.read(
        frame,
        in -> {
          Header header = Header.read(in);
          if (header.has(Header.DELTA_DICTIONARY)) {
            symbols.applyDelta(in);
          }
          for (int i = 0; i < header.tableCount(); i++) {
            block.read(in, header, symbols);
            each.accept(block);
          }
          assertThat(in.remaining()).isZero();
        });
  }

  private void assertMatches(JsonNode table) {
    List<List<String>> rows = Vectors.rows(table);
    assertThat(block.table()).isEqualTo(table.get("name").asText());
    assertThat(block.rows()).isEqualTo(rows.size());
    assertThat(block.columns()).map(WireColumn::type).isEqualTo(Vectors.types(table));
    for (int i = 0; i < block.columns().size(); i++) {
      WireColumn column = block.columns().get(i);
      assertThat(column.name()).isEqualTo(table.get("columns").get(i).get("name").asText());
      int index = 0;
      for (int row = 0; row < rows.size(); row++) {
        String listed = rows.get(row).get(i);
        assertThat(column.isNull(row) ? Spelling.NULL : spell(column, index++))
            .isEqualTo(listed.equals(Spelling.NULL) ? goClientNull(column) : listed);
      }
    }
  }

  /** The Go client sends some nulls as values. */
  private static String goClientNull(WireColumn column) {
    return switch (column.type()) {
      case BOOLEAN -> "false";
      case BYTE, SHORT, CHAR -> "0";
      case GEOHASH -> "1".repeat(column.parameter());
      default -> Spelling.NULL;
    };
  }

  private static String spell(WireColumn column, int index) {
    WireType type = column.type();
    return switch (type) {
      case BOOLEAN, SYMBOL, VARCHAR, BYTE, SHORT, INT, LONG, DECIMAL64, DECIMAL128, DECIMAL256 ->
          TextValues.format(column, index);
      case TIMESTAMP, TIMESTAMP_NANOS -> String.valueOf(column.integer(index));
      case GEOHASH ->
          Spelling.of(
              new Bytes().fixed(8, column.integer(index)).toArray(), type, column.parameter());
      case DOUBLE_ARRAY, LONG_ARRAY -> spellArray(column, index);
      default -> Spelling.of(Memory.getBytes(column.address(index), type.width()), type, 0);
    };
  }

  private static String spellArray(WireColumn column, int index) {
    List<Integer> shape = new ArrayList<>();
    List<String> elements = new ArrayList<>();
    long at = column.arrayShape(index);
    for (; shape.size() < column.arrayDimensions(index); at += Integer.BYTES) {
      shape.add(Memory.getInt(at));
    }
    for (; at < column.arrayEnd(index); at += Long.BYTES) {
      elements.add(Spelling.of(Memory.getBytes(at, 8), Spelling.elementType(column.type()), 0));
    }
    return shape.toString() + elements;
  }
}
