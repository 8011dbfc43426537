package io.qwp.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.table.write.RowWriter;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowDataSerializerTest {
  private static final RowType TYPE =
      (RowType)
          DataTypes.ROW(
                  DataTypes.STRING(),
                  DataTypes.BYTES(),
                  DataTypes.TIMESTAMP(3),
                  DataTypes.TIMESTAMP(6),
                  DataTypes.TIMESTAMP(9),
                  DataTypes.DECIMAL(18, 2),
                  DataTypes.INT())
              .getLogicalType();

  /** What is put, with text and bytes as text in whichever form they come. */
  private static List<String> puts(RowData row) {
    List<String> puts = new ArrayList<>();
    RowWriter recorder =
        (RowWriter)
            Proxy.newProxyInstance(
                RowWriter.class.getClassLoader(),
                new Class<?>[] {RowWriter.class},
                (proxy, method, args) -> {
                  puts.add(
                      args[1] instanceof byte[] bytes
                          ? List.of(
                                  args[0],
                                  new String(
                                      bytes, (int) args[2], (int) args[3], StandardCharsets.UTF_8))
                              .toString()
                          : Arrays.toString(args));
                  return null;
                });
    new RowDataSerializer(TYPE).serialize(row, recorder);
    return puts;
  }

  private static BinaryRowData at(byte[] bytes, int offset, MemorySegment... segments) {
    BinarySegmentUtils.copyFromBytes(segments, offset, bytes, 0, bytes.length);
    BinaryRowData row = new BinaryRowData(TYPE.getFieldCount());
    row.pointTo(segments, offset, bytes.length);
    return row;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "seven77", "eight888", "żółć and more than one segment holds of it"})
  void everyLayoutOfARowPutsTheSameValues(String text) {
    GenericRowData generic =
        GenericRowData.of(
            StringData.fromString(text),
            text.getBytes(StandardCharsets.UTF_8),
            TimestampData.fromEpochMillis(-5),
            TimestampData.fromEpochMillis(6, 123_456),
            TimestampData.fromEpochMillis(-7, 999_999),
            DecimalData.fromBigDecimal(new BigDecimal("-0.05"), 18, 2),
            null);
    List<String> expected =
        List.of(
            "[0, " + text + "]",
            "[1, " + text + "]",
            "[2, -5, 0]",
            "[3, 6, 123000]",
            "[4, -7, 999999]",
            "[5, -5]");
    assertThat(puts(generic)).isEqualTo(expected);

    BinaryRowData binary =
        new org.apache.flink.table.runtime.typeutils.RowDataSerializer(TYPE).toBinaryRow(generic);
    byte[] bytes = BinarySegmentUtils.copyToBytes(binary.getSegments(), 0, binary.getSizeInBytes());
    assertThat(puts(at(bytes, 24, MemorySegmentFactory.allocateUnpooledSegment(512))))
        .isEqualTo(expected);
    assertThat(puts(at(bytes, 8, MemorySegmentFactory.allocateUnpooledOffHeapMemory(512))))
        .isEqualTo(expected);
    assertThat(
            puts(
                at(
                    bytes,
                    40,
                    MemorySegmentFactory.allocateUnpooledSegment(128),
                    MemorySegmentFactory.allocateUnpooledSegment(128))))
        .isEqualTo(expected);

    generic.setField(0, binary.getString(0));
    assertThat(puts(generic)).isEqualTo(expected);
  }
}
