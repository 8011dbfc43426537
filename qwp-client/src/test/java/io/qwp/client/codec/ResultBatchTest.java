package io.qwp.client.codec;

import static io.qwp.client.egress.ServerFrames.batch;
import static io.qwp.client.egress.ServerFrames.body;
import static io.qwp.client.egress.ServerFrames.longs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.qwp.client.codec.internal.messages.ResultDecoder;
import io.qwp.client.codec.internal.messages.ServerMessage;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.QwpType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ResultBatchTest {
  private final AtomicInteger recycled = new AtomicInteger();

  @Property(tries = 100, seed = "1")
  void findsEachRowsValueAmongNulls(@ForAll @Size(max = 300) boolean[] isNull) {
    ColumnView column = decode(rowNumbers(isNull)).column(0);

    for (int row = isNull.length - 1; row >= 0; row--) {
      assertThat(column.getObject(row)).isEqualTo(isNull[row] ? null : row);
    }
  }

  @Test
  void aNullIsNeverReadAsANumber() {
    Row row = decode(rowNumbers(true)).row(0);

    assertThatIllegalStateException()
        .isThrownBy(() -> row.getInt("x"))
        .withMessageContainingAll("'x'", "isNull");
    assertThat(row.getDecimal("x")).isNull();
  }

  @Test
  void widensButNeverNarrows() {
    Row small = decode(rowNumbers(true, false)).row(1);
    Row large = decode(longs(1, 0, Long.MAX_VALUE)).row(0);

    assertThat(small.getLong(0)).isEqualTo(1);
    assertThat(small.getDouble(0)).isEqualTo(1.0);
    assertThat(large.getDecimal(0)).isEqualTo(BigDecimal.valueOf(Long.MAX_VALUE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> large.getInt(0))
        .withMessageContaining("column 'x' is LONG and cannot be read as an int");
    assertThatIllegalArgumentException().isThrownBy(() -> large.getDouble(0));
  }

  @Test
  void findsColumnsInAnyCaseAndListsThemForAWrongName() {
    ResultBatch batch = decode(longs(1, 0, 4));

    assertThat(batch.row(0).getLong("X")).isEqualTo(4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> batch.column("y"))
        .withMessage("the result has no column 'y'; its columns are [x]");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> batch.column(0).getLong(1));
  }

  @Test
  void givesTextAndPackedValuesWithoutCopying() {
    byte[] frame =
        batch(
            1,
            0,
            body(
                2,
                QwpType.VARCHAR,
                out -> {
                  out.writeByte(0);
                  List.of(0, 1, 3).forEach(out::writeInt);
                  out.writeUtf8("aé");
                }));
    ColumnView text = decode(frame).column(0);
    ColumnView numbers = decode(rowNumbers(true, false, false)).column(0);

    assertThat(text.bytes(1)).isSameAs(frame);
    assertThat(new String(frame, text.offset(1), text.length(1), UTF_8)).isEqualTo("é");
    assertThat(numbers.packedValues().remaining()).isEqualTo(8);
    assertThat(numbers.packedValues().getInt(4)).isEqualTo(2);
  }

  @Test
  void forEachRowMovesOneRowInOrder() {
    ResultBatch batch = decode(longs(1, 0, 7, 8, 9));
    Row flyweight = batch.row(2);
    List<Long> seen = new ArrayList<>();

    batch.forEachRow(
        row -> {
          assertThat(row).isSameAs(flyweight);
          seen.add(row.getLong(0));
        });

    assertThat(seen).containsExactly(7L, 8L, 9L);
  }

  @Test
  void aReleasedBatchIsRecycledOnceAndRefusesReads() {
    ResultBatch batch = decode(longs(1, 0, 7));
    ColumnView column = batch.column(0);

    batch.release();
    batch.release();

    assertThat(recycled).hasValue(1);
    assertThatIllegalStateException()
        .isThrownBy(() -> column.getLong(0))
        .withMessageContaining("released");
  }

  @Test
  void aMaterializedBatchIsNeverRecycled() {
    ResultBatch batch = decode(longs(1, 0, 7)).materialize();

    batch.release();

    assertThat(recycled).hasValue(0);
    assertThat(batch.row(0)).hasToString("{x=7}");
  }

  /** An INT column whose values are their row numbers. */
  private static byte[] rowNumbers(boolean... isNull) {
    BitSet bitmap = new BitSet();
    ByteWriter values = new ByteWriter();
    for (int row = 0; row < isNull.length; row++) {
      bitmap.set(row, isNull[row]);
      if (!isNull[row]) {
        values.writeInt(row);
      }
    }
    return batch(
        1,
        0,
        body(
            isNull.length,
            QwpType.INT,
            out -> {
              out.writeByte(1);
              out.writeBytes(Arrays.copyOf(bitmap.toByteArray(), (isNull.length + 7) / 8));
              out.writeBytes(values.toByteArray());
            }));
  }

  private ResultBatch decode(byte[] frame) {
    ResultDecoder decoder = new ResultDecoder(ResultDecoder.MAX_ROWS);
    decoder.expect(1);
    return ((ServerMessage.Rows) decoder.decode(frame, frame.length, recycled::incrementAndGet))
        .batch();
  }
}
