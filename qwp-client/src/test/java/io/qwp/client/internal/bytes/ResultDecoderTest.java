package io.qwp.client.internal.bytes;

import static io.qwp.client.egress.ServerFrames.batch;
import static io.qwp.client.egress.ServerFrames.body;
import static io.qwp.client.egress.ServerFrames.compressedBatch;
import static io.qwp.client.egress.ServerFrames.end;
import static io.qwp.client.egress.ServerFrames.longs;
import static io.qwp.client.egress.ServerFrames.longsBody;
import static io.qwp.client.egress.ServerFrames.symbols;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.qwp.client.codec.Allocations;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.internal.messages.ResultDecoder;
import io.qwp.client.codec.internal.messages.ServerMessage;
import io.qwp.client.egress.ServerFrames;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.types.QwpType;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResultDecoderTest {
  private final ResultDecoder decoder = new ResultDecoder(ResultDecoder.MAX_ROWS);

  @BeforeEach
  void expectTheFirstRequest() {
    decoder.expect(1);
  }

  @Test
  void aBatchKeepsItsSymbolsAfterACacheReset() {
    ResultBatch before =
        ((ServerMessage.Rows) decode(symbols(1, 0, new String[] {"a", "b"}, 1, 1))).batch();
    decoder.expect(2);
    decode(ServerFrames.cacheReset());
    ResultBatch after =
        ((ServerMessage.Rows) decode(symbols(2, 0, new String[] {"c", "d"}, 1))).batch();

    assertThat(CompletableFuture.supplyAsync(() -> before.column(0).getString(0)).join())
        .isEqualTo("b")
        .isSameAs(before.column(0).getString(1));
    assertThat(after.column(0).getString(0)).isEqualTo("d");
    assertThat(after.column(0).dictionary()).isNotSameAs(before.column(0).dictionary());
  }

  @Test
  void refusesADeltaThatDoesNotContinueTheDictionary() {
    decode(symbols(1, 0, new String[] {"a"}, 0));
    decoder.expect(2);

    assertRefused(symbols(2, 0, new String[] {"b"}, 0), "dictionary delta to be 1, but got 0");
  }

  @Test
  void refusesASymbolIdOutsideTheDictionary() {
    assertRefused(symbols(1, 0, new String[] {"a"}, 1), "SYMBOL column 'x'");
  }

  @Test
  void refusesAResultWithAMissingBatchOrAnotherId() {
    decode(longs(1, 0, 5));

    assertRefused(longs(1, 2, 6), "batch number");
    assertRefused(longs(9, 1, 6), "request id");
    assertRefused(end(1, 1, 1), "last batch number");
    assertRefused(end(1, 0, 2), "row count");
  }

  @Test
  void takesAnErrorUnderTheIdOfAnUndecodableRequest() {
    assertThat(decode(ServerFrames.error(0, 5, "bad")))
        .isEqualTo(new ServerMessage.QueryError(5, "bad"));
  }

  @Test
  void refusesTooManyCellsBeforeReadingAColumn() {
    ByteWriter out = new ByteWriter();
    out.writeBytes(new byte[3]);
    out.writeVarint(ResultDecoder.MAX_ROWS);
    out.writeVarint(33);
    for (int i = 0; i < 33; i++) {
      out.writeString("c" + i);
      out.writeByte(QwpType.LONG.code());
    }

    assertRefused(batch(1, 0, out.toByteArray()), "34603008 cells");
  }

  @Test
  void reservesNothingForRowsThatAreNotInTheMessage() {
    for (QwpType type : QwpType.values()) {
      decoder.expect(1);
      byte[] start = new byte[18];
      start[1] = 1;
      byte[] frame = batch(1, 0, body(ResultDecoder.MAX_ROWS, type, out -> out.writeBytes(start)));
      assertRefused(frame, "cut short");
      decoder.expect(1);

      assertThat(Allocations.bytesDuring(() -> assertRefused(frame, "cut short")))
          .as("%s", type)
          .isLessThan(1 << 20);
    }
  }

  @Test
  void decompressesABatchLargerThanTheServersDefault() {
    long[] values = LongStream.range(0, 700_000).toArray();

    ResultBatch batch =
        ((ServerMessage.Rows) decode(compressedBatch(1, 0, longsBody(0, values)))).batch();

    assertThat(batch.column(0).getLong(699_999)).isEqualTo(699_999);
  }

  @Test
  void doesNotBelieveTheSizeThatAZstdFrameDeclares() {
    byte[] honest = Zstd.compress(longsBody(0, new long[20_000]), 1);
    assertThat(Zstd.getFrameContentSize(honest)).isEqualTo(LittleEndian.getInt(honest, 5));

    LittleEndian.putInt(honest, 5, 60 << 20);
    assertThat(Allocations.bytesDuring(() -> assertRefused(batch(1, 0, 0x1C, honest), "corrupt")))
        .isLessThan(16 << 20);
    LittleEndian.putInt(honest, 5, 65 << 20);
    assertRefused(batch(1, 0, 0x1C, honest), "at most 64 MiB");
  }

  private ServerMessage decode(byte[] frame) {
    return decoder.decode(frame, frame.length, () -> {});
  }

  private void assertRefused(byte[] frame, String cause) {
    assertThatThrownBy(() -> decode(frame))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining(cause);
  }
}
