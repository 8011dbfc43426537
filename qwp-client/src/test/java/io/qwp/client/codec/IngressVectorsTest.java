package io.qwp.client.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.qwp.client.types.QwpType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Encodes the rows that QuestDB's Go client was given, and compares with the bytes that it sent.
 */
class IngressVectorsTest {
  /** The Go client sends these types' NULLs as values, and we send them in the bitmap. */
  private static final Set<QwpType> NULL_IN_BAND =
      EnumSet.of(QwpType.BOOLEAN, QwpType.BYTE, QwpType.SHORT, QwpType.CHAR, QwpType.GEOHASH);

  /**
   * In these cases the symbol ids depend on an order of first use that the listed rows do not
   * reveal.
   */
  private static final Set<String> IDS_NOT_LISTED =
      Set.of("ingress/dictionary-catch-up.json", "ingress/multi-table.json");

  static List<String> all() {
    return VectorFiles.ingress();
  }

  static List<String> withOneSpelling() {
    return all().stream().filter(name -> !leavesAChoice(VectorFiles.read(name))).toList();
  }

  @ParameterizedTest
  @MethodSource("all")
  void framesDecodeToTheListedRows(String name) {
    List<Map<String, Object>> listed = new ArrayList<>();
    VectorFiles.read(name).get("tables").forEach(table -> listed.addAll(rows(table)));
    listed.forEach(row -> row.replaceAll((column, value) -> DecodedRows.comparable(value)));

    assertThat(DecodedRows.of(encode(name))).isEqualTo(listed);
  }

  @ParameterizedTest
  @MethodSource("withOneSpelling")
  void framesEqualTheGoClientsByteForByte(String name) {
    assertThat(encode(name))
        .map(frame -> HexFormat.of().formatHex(frame.array()))
        .isEqualTo(
            VectorFiles.stream(VectorFiles.read(name).get("frames"))
                .map(JsonNode::asText)
                .toList());
  }

  @Test
  void mostVectorsAreComparedByteForByte() {
    assertThat(withOneSpelling()).hasSizeGreaterThanOrEqualTo(50);
  }

  private static List<Frame> encode(String name) {
    JsonNode vector = VectorFiles.read(name);
    FrameEncoder encoder =
        new FrameEncoder(true, !vector.get("config").asText().contains("gorilla=off"));
    SymbolInterner symbols = new SymbolInterner();
    SymbolList theirSymbols = new SymbolList();
    List<Frame> frames = new ArrayList<>();
    for (byte[] bytes : VectorFiles.frames(vector.get("frames"))) {
      Frame theirs = Frame.of(bytes);
      if (IDS_NOT_LISTED.contains(name)) {
        theirSymbols.addDelta(theirs);
        symbols.catchUpWith(theirSymbols);
      }
      List<TableBuffer> tables =
          VectorFiles.stream(vector.get("tables"))
              .filter(table -> table.get("frame").asInt() == frames.size())
              .map(table -> stage(table, symbols))
              .toList();
      encoder.begin(false, symbols.entries(), theirs.symbolStart(), symbols.size());
      tables.forEach(table -> encoder.addRows(table, 0, table.rowCount()));
      frames.add(encoder.finish().copy());
    }
    return frames;
  }

  private static TableBuffer stage(JsonNode table, SymbolInterner symbols) {
    TableBuffer buffer = new TableBuffer(table.get("name").asText(), symbols);
    Map<String, ColumnBuffer> columns = new LinkedHashMap<>();
    for (ResultColumn column : VectorFiles.columns(table.get("columns"))) {
      columns.put(column.name(), buffer.column(column.name(), column.type()));
    }
    for (Map<String, Object> row : rows(table)) {
      row.forEach((column, value) -> TestValues.append(columns.get(column), value));
      buffer.commitRow();
    }
    return buffer;
  }

  private static List<Map<String, Object>> rows(JsonNode table) {
    List<ResultColumn> columns = VectorFiles.columns(table.get("columns"));
    List<Map<String, Object>> rows = new ArrayList<>();
    for (JsonNode cells : table.get("rows")) {
      Map<String, Object> row = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        if (!cells.get(i).isNull()) {
          row.put(columns.get(i).name(), VectorFiles.value(columns.get(i).type(), cells.get(i)));
        }
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * Whether two valid encodings can differ: a NULL may be sent as a sentinel value, or a column may
   * be omitted.
   */
  private static boolean leavesAChoice(JsonNode vector) {
    for (JsonNode table : vector.get("tables")) {
      List<Map<String, Object>> rows = rows(table);
      for (ResultColumn column : VectorFiles.columns(table.get("columns"))) {
        long values = rows.stream().filter(row -> row.containsKey(column.name())).count();
        if (values == 0 || (values < rows.size() && NULL_IN_BAND.contains(column.type()))) {
          return true;
        }
      }
    }
    return false;
  }
}
